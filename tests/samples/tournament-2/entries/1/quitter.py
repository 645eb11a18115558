def act(view):
    return view.options[-1] if view.round == 1 else "resign"
