"""usage: with_smtp.py SHELL_COMMAND

Runs the command beside an SMTP server on 127.0.0.1, whose port is in $SMTP_PORT. The server appends each recipient to
the file `delivered`, keeps the message as RECIPIENT.eml, and turns away the recipient named in $SMTP_REFUSE."""
import os
import socketserver
import subprocess
import sys
import threading


class Session(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 test\r\n")
        for line in self.rfile:
            verb, reply = line[:4].upper(), b"250 ok"
            if verb == b"RCPT":
                self.recipient = line.decode().split("<")[1].split(">")[0]
                if self.recipient == os.environ.get("SMTP_REFUSE"):
                    reply = b"450 try later"
            elif verb == b"DATA":
                self.wfile.write(b"354 go on\r\n")
                self.receive()
            elif verb == b"QUIT":
                reply = b"221 bye"
            self.wfile.write(reply + b"\r\n")

    def receive(self):
        with open(self.recipient + ".eml", "wb") as message:
            for line in self.rfile:
                if line == b".\r\n":
                    break
                message.write(line[1:] if line.startswith(b".") else line)
        with open("delivered", "a") as log:
            print(self.recipient, file=log)


with socketserver.TCPServer(("127.0.0.1", 0), Session) as server:
    threading.Thread(target=server.serve_forever, daemon=True).start()
    sys.exit(subprocess.call(sys.argv[1], shell=True, env={**os.environ, "SMTP_PORT": str(server.server_address[1])}))
