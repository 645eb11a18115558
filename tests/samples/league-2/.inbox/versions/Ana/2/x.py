
def act(view):
    return "cabo" if "cabo" in view.options else view.options[0]
# two
