"""Run a Python block of the docs."""

import ast
import asyncio
import inspect


def run_block(source, page, module):
    result = eval(compile(source, page.name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), vars(module))
    if inspect.iscoroutine(result):
        asyncio.run(result)
