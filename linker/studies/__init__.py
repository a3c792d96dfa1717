"""How accuracy changes with the data and the settings: the robustness studies of the thesis."""
