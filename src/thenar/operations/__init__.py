"""What a user asks for, each giving a plain result with one JSON form."""
