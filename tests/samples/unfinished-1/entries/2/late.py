def act(view):
    return "cabo" if "cabo" in view.options else view.options[0]


def on_game_end(view):
    raise ValueError("done")
