package dev.belfry.shell.command;

import dev.belfry.api.Belfry;
import dev.belfry.api.Setting;
import java.util.List;

/** What the commands need of the container that they run in. */
public interface Host {
  /** The engine. Fails, saying why, while there is none. */
  Belfry belfry();

  /** The settings that bundles other than the engine and its plugins declare. */
  List<Setting<?>> otherSettings();
}
