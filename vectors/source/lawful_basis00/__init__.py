"""draft-howe-vcon-lawful-basis-00."""
