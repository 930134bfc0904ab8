"""How ships move under each rule set."""
