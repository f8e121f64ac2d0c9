from corrtopic.ui import layout

layout.header("Overview")
