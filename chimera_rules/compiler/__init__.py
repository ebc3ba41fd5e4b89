"""link (files, replacements) -> check (names, types) -> lower (IR) -> a back end."""
