package dev.belfry.shell.command;

import dev.belfry.api.Belfry;
import dev.belfry.shell.text.ShellFailure;

/** What the commands need of the container that they run in. */
public interface Host {
  /** The engine. Fails, saying why, while there is none. */
  Belfry belfry();

  /** Its bundles. */
  default Bundles bundles() {
    throw new ShellFailure("there are no bundles outside an OSGi container");
  }
}
