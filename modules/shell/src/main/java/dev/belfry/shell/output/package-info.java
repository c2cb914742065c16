/** Results as aligned tables, JSON or CSV, and progress bars. */
@NullMarked
package dev.belfry.shell.output;

import org.jspecify.annotations.NullMarked;
