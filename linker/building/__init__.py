"""From sources to a linker folder, in stages that land whole or not at all."""
