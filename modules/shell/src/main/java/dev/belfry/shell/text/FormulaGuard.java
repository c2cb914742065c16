package dev.belfry.shell.text;

/**
 * Keeps a spreadsheet from running text as a formula, by an apostrophe before it. Text that already
 * looks guarded gets one more, so the guard can always be undone.
 */
public final class FormulaGuard {
  private static final String FORMULA_STARTS = "=+-@\t\r";

  private FormulaGuard() {}

  /** The text as it is written to a file. */
  public static String apply(String text) {
    return isFormula(text) ? "'" + text : text;
  }

  /** The text as it was before {@link #apply}. */
  public static String undo(String text) {
    return text.startsWith("'") && isFormula(text) ? text.substring(1) : text;
  }

  private static boolean isFormula(String text) {
    int start = 0;
    while (start < text.length() && text.charAt(start) == '\'') {
      start++;
    }
    return start < text.length() && FORMULA_STARTS.indexOf(text.charAt(start)) >= 0;
  }
}
