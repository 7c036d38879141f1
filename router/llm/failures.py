"""What went wrong with a request: an error of the SDK, of validation or in a response's body, as a `Failure`."""

import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any

from pydantic import BaseModel, ValidationError

from router.cascade.decision import Cause
from router.llm.request import Failure

_ABOUT_THE_SCHEMA = re.compile(r"response_format|json_schema|output_config|json_object")
_ABOUT_THE_KEY = re.compile(r"API key not valid|valid API key|API_KEY_INVALID")
_CONTENT_POLICY = ("content_filter", "content_policy_violation")
_BAD_GENERATION = ("json_validate_failed", "output_parse_failed")
_STATUS = re.compile(r"[45]\d\d")
# For an error that has a name and no number. The first match counts.
_STATUS_BY_NAME = {
    429: re.compile(r"rate.?limit|too.many.requests|quota|resource.exhausted", re.IGNORECASE),
    401: re.compile(r"authenticat|unauthorized|permission|api.key|billing", re.IGNORECASE),
    408: re.compile(r"timeout|timed.out|deadline", re.IGNORECASE),
    404: re.compile(r"not.found", re.IGNORECASE),
    400: re.compile(r"invalid|bad.?request|context.length", re.IGNORECASE),
}


def diagnose(error: BaseException, sdk: Any, schema: type[BaseModel]) -> Failure:
    """The failure that an error from the SDK or from validation stands for."""
    if isinstance(error, Failure):
        return error
    if isinstance(error, ValidationError):
        named = {problem["loc"][0] for problem in error.errors() if problem["loc"]}
        fields = ", ".join(name for name in schema.model_fields if name in named) or "answer"
        return Failure(Cause.INVALID, f"the reply has no valid {fields}", retry=True)
    if isinstance(error, sdk.APIStatusError):
        return _from_status(error.status_code, f"HTTP {error.status_code}", _fields(error.body), error.response.headers)
    if isinstance(error, sdk.APITimeoutError):
        return Failure(Cause.TIMEOUT, "the request timed out", retry=True, outage=True)
    if isinstance(error, sdk.APIConnectionError):
        reason = type(error.__cause__ or error).__name__
        return Failure(Cause.UNAVAILABLE, f"the connection failed ({reason})", retry=True, outage=True)
    if isinstance(error, UnicodeEncodeError):
        return Failure(Cause.BAD_REQUEST, "the request or a header cannot be encoded")
    if isinstance(error, ValueError | RecursionError | sdk.APIResponseValidationError):
        return not_a_completion()
    return Failure(Cause.UNAVAILABLE, f"the client raised {type(error).__name__}")


def not_a_completion() -> Failure:
    return Failure(Cause.INVALID, "the response is not a completion: check base_url", retry=True, outage=True)


def from_body(error: object) -> Failure:
    """The failure that an error inside an HTTP 200 stands for. Gateways send their status before the model fails."""
    fields = _fields(error)
    names = [str(fields[name]) for name in ("code", "status", "type") if fields.get(name)]
    if number := next(filter(_STATUS.fullmatch, names), None):
        return _from_status(int(number), f"error {number} inside an HTTP 200", fields, {})
    words = " ".join(names) or str(fields.get("message"))
    status = next((status for status, name in _STATUS_BY_NAME.items() if name.search(words)), 500)
    return _from_status(status, "an error inside an HTTP 200", fields, {})


def _fields(error: object) -> Mapping[str, Any]:
    """An error's own fields, whether it comes bare, under "error", in a list or as text."""
    if isinstance(error, list) and error:
        error = error[0]
    if isinstance(error, Mapping):
        error = error.get("error") or error
    return error if isinstance(error, Mapping) else {"message": error}


def _from_status(status: int, detail: str, error: Mapping[str, Any], headers: Mapping[str, str]) -> Failure:
    code, metadata = error.get("code"), error.get("metadata")
    if code in _CONTENT_POLICY or (isinstance(metadata, Mapping) and "flagged_input" in metadata):
        return Failure(Cause.REFUSED, f"{detail}: the provider's content filter refused the request")
    if code in _BAD_GENERATION:
        return Failure(Cause.INVALID, f"{detail}: the model's reply did not fit the schema", retry=True)
    if status in (401, 402, 403) or (status == 400 and _ABOUT_THE_KEY.search(str(error))):
        return Failure(Cause.AUTH, f"{detail}: check the key and the account")
    if status in (408, 409, 429) or status >= 500:
        cause = {408: Cause.TIMEOUT, 429: Cause.RATE_LIMITED}.get(status, Cause.UNAVAILABLE)
        retry = headers.get("x-should-retry") != "false"
        if code == "insufficient_quota":
            retry, detail = False, f"{detail}: the account's quota is spent"
        return Failure(cause, detail, retry=retry, outage=True, retry_after=_retry_after(headers))
    if status == 404 or status < 400:
        detail += ": check the model's name and base_url"
    elif _ABOUT_THE_SCHEMA.search(str(error)):
        detail += ': the server may lack JSON-schema support, so try structured="json" or structured="text"'
    return Failure(Cause.BAD_REQUEST, detail)


def _retry_after(headers: Mapping[str, str]) -> float:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        try:
            return max(0.0, float(headers[name]) * unit)
        except (KeyError, ValueError):
            continue
    try:
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    except (KeyError, ValueError, OverflowError):
        return 0.0
