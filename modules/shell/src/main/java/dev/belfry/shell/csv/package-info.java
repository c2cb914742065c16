/**
 * Import and export. An import guesses the layout and the types from the start of a file and checks
 * every row against that guess as it loads. A row that does not fit rolls the load back to a
 * savepoint; the whole file is then surveyed, and loaded once more. So the result never depends on
 * where in the file a value stands, and an ordinary file is read once.
 */
@NullMarked
package dev.belfry.shell.csv;

import org.jspecify.annotations.NullMarked;
