def act(view):
    assert view.round < 2, "tired"
    return view.options[0]
