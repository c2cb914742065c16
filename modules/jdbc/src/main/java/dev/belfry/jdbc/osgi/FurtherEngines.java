package dev.belfry.jdbc.osgi;

import dev.belfry.api.Belfry;
import dev.belfry.jdbc.engine.SharedEngines;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Lets URLs open engines with the container's plugins, and closes those before the plugins go. */
@Component(service = FurtherEngines.class, immediate = true)
public final class FurtherEngines {
  /** For Declarative Services. */
  @Activate
  public FurtherEngines(@Reference Belfry.Provider provider) {
    SharedEngines.openWith(provider);
  }

  @Deactivate
  void deactivate() {
    SharedEngines.closeAll();
  }
}
