package dev.belfry.engine.osgi;

import static org.osgi.service.component.annotations.ReferenceCardinality.OPTIONAL;

import dev.belfry.api.Belfry;
import dev.belfry.api.Report;
import java.io.InputStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.metatype.AttributeDefinition;
import org.osgi.service.metatype.MetaTypeProvider;
import org.osgi.service.metatype.ObjectClassDefinition;

/**
 * Describes the settings of the engine and of the plugins that are there now. It is loaded only on
 * request, so a container without the Metatype package never misses it.
 */
@Component(property = MetaTypeProvider.METATYPE_PID + "=" + EngineComponent.PID)
public final class SettingsMetatype implements MetaTypeProvider {
  private final Belfry belfry;

  /** For Declarative Services. */
  @Activate
  public SettingsMetatype(@Reference Belfry belfry) {
    this.belfry = belfry;
  }

  @Override
  public ObjectClassDefinition getObjectClassDefinition(String id, @Nullable String locale) {
    return new Form(belfry.management().settings());
  }

  @Override
  public String @Nullable [] getLocales() {
    return null;
  }

  private record Form(Report settings) implements ObjectClassDefinition {
    @Override
    public String getName() {
      return "Belfry";
    }

    @Override
    public String getID() {
      return EngineComponent.PID;
    }

    @Override
    public String getDescription() {
      return "A change is checked, stored, and applied at once unless it needs a restart.";
    }

    @Override
    public AttributeDefinition[] getAttributeDefinitions(int filter) {
      // A form drops an optional value unless a box beside it is ticked.
      return IntStream.range(0, filter == OPTIONAL ? 0 : settings.rows().size())
          .mapToObj(row -> new Field(settings, row))
          .toArray(AttributeDefinition[]::new);
    }

    @Override
    public @Nullable InputStream getIcon(int size) {
      return null;
    }
  }

  private record Field(Report settings, int row) implements AttributeDefinition {
    @Override
    public String getName() {
      return getID();
    }

    @Override
    public String getID() {
      return String.valueOf(settings.get(row, "name"));
    }

    @Override
    public String getDescription() {
      boolean restart = "restart".equals(settings.get(row, "applies"));
      return settings.get(row, "description") + (restart ? " A change needs a restart." : "");
    }

    @Override
    public int getCardinality() {
      return 0;
    }

    @Override
    public int getType() {
      return STRING;
    }

    @Override
    public String @Nullable [] getOptionValues() {
      return null;
    }

    @Override
    public String @Nullable [] getOptionLabels() {
      return null;
    }

    @Override
    public @Nullable String validate(String value) {
      return null;
    }

    /** The value in force, so that saving a form as it stands swaps nothing. */
    @Override
    public String[] getDefaultValue() {
      return new String[] {String.valueOf(settings.get(row, "value"))};
    }
  }
}
