"""Reading a draft as text, kramdown Markdown or xml2rfc XML."""
