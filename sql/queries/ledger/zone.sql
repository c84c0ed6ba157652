SELECT time_zone FROM ledger
