/** How the shell creates what holds users' data or secrets. */
@NullMarked
package dev.belfry.shell.files;

import org.jspecify.annotations.NullMarked;
