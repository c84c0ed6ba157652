/* From the command line to a session. */
#pragma once

#include "cli/command.h"

/* Fills in the session's options and operands. `words` begin with the name of the command. */
bool arguments_parse(Session *session, const Command *command, int count, char **words, GError **error);

/* Then loads its settings, and applies the options that stand for them. */
bool arguments_apply(Session *session, const Command *command, GError **error);
