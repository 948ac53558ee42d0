"""Error pages that say what to do next."""

from dataclasses import dataclass

from flask import Blueprint, Response, current_app, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from sqlalchemy.exc import OperationalError
from werkzeug.exceptions import HTTPException, InternalServerError, SecurityError, ServiceUnavailable

from stampwise.logs import without_message
from stampwise.settings import PREFIX
from stampwise.store.database import cause

from .access import API_PREFIX

PROBLEM_TYPE = "application/problem+json"

blueprint = Blueprint("errors", __name__)


@dataclass(frozen=True)
class Problem:
    """Why a request was refused, in the form of RFC 9457."""

    status: int
    title: str
    detail: str


@blueprint.app_errorhandler(HTTPException)
def explain(error: HTTPException) -> ResponseReturnValue:
    """A page for a browser, JSON for a client of the API, and the bare sentence for a script."""
    message = error.description or ""
    response = error.get_response()
    if request.path.startswith(API_PREFIX):
        response.mimetype = PROBLEM_TYPE
        response.set_data(current_app.json.dumps(Problem(response.status_code, error.name, message)))
    elif request.accept_mimetypes.best == "text/plain":
        response.mimetype = "text/plain"
        response.set_data(message)
    else:
        # Not render_template, which loads the user from a database that may be what failed.
        page = current_app.jinja_env.get_template("error.html")
        response.set_data(page.render(title=error.name.capitalize(), message=message))
    return response


@blueprint.app_errorhandler(CSRFError)
def stale_form(error: CSRFError) -> ResponseReturnValue:
    error.description = "The form has expired, or the browser refuses cookies. Go back, reload the page and try again."
    return explain(error)


@blueprint.app_errorhandler(OperationalError)
def database_away(error: OperationalError) -> ResponseReturnValue:
    current_app.logger.error("The database cannot be used: %s", cause(error))
    return explain(ServiceUnavailable("The database does not answer. Try again in a moment."))


@blueprint.app_errorhandler(OSError)
def storage_away(error: OSError) -> ResponseReturnValue:
    current_app.logger.error("%s failed: %s", request.endpoint, without_message(error))
    return explain(ServiceUnavailable("The stored files cannot be reached. Run stampwise doctor on the server."))


@blueprint.app_errorhandler(Exception)
def unexpected(error: Exception) -> ResponseReturnValue:
    """Flask itself would log the message and the address, which can hold a holder's data and a one-time link."""
    current_app.logger.error("%s failed: %s", request.endpoint, without_message(error))
    return explain(
        InternalServerError("Something went wrong in stampwise. The log of stampwise serve has the details.")
    )


@blueprint.app_errorhandler(SecurityError)
def untrusted_host(_: SecurityError) -> ResponseReturnValue:
    """Plain text, since no link can be built for such a host."""
    message = f"stampwise does not answer to this host name. To allow it, add it to {PREFIX}TRUSTED_HOSTS.\n"
    return Response(message, 400, mimetype="text/plain")
