/** Values as people write them: parsing, printing, and guessing at misspelt names. */
@NullMarked
package dev.belfry.shell.text;

import org.jspecify.annotations.NullMarked;
