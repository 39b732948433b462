"""The signed, encrypted and gzipped forms: telling them apart, checking them and opening them."""
