"""Runs the tests in this folder, and ends with the line of counts that every suite prints."""
import sys
import unittest
from pathlib import Path

result = unittest.TextTestRunner().run(unittest.defaultTestLoader.discover(
    str(Path(__file__).parent)))
# A test with several failed subtests is one failure.
failed = {getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors}
print(f"{result.testsRun - len(failed)} passed, {len(failed)} failed")
sys.exit(bool(failed))
