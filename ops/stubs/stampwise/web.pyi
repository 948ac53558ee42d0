from web import create_app as create_app
