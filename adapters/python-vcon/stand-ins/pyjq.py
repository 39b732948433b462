"""The one call of pyjq that py-vcon makes, on another binding of the same jq."""

import jq

all = jq.all
