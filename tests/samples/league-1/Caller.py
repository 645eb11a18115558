CALL = 2


def act(view):
    if "cabo" in view.options and view.turns >= CALL:
        print("calling")
        return "cabo"
    return view.options[0]
