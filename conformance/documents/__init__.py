"""Working on a vCon without judging it: walking it, comparing it and opening its forms."""
