package dev.belfry.sql.session;

import java.util.List;

/**
 * A random statement.
 *
 * @param ordered whether the order of its rows is fixed
 * @param written the tables whose rows are to be compared after it
 */
record Generated(String text, boolean ordered, List<String> written) {
  Generated(String text, boolean ordered) {
    this(text, ordered, List.of());
  }
}
