def act(view):
    return "pass"
