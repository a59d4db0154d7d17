"""Tables and figures in; the report, and a manuscript's tables, macros and methods, out.

Text here is written as in captions: plain, with LaTeX between $ signs, and a user's words passed
through `literal`. `markup` turns it into HTML or LaTeX.
"""
