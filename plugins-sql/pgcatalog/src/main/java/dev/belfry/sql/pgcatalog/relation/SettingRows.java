package dev.belfry.sql.pgcatalog.relation;

import dev.belfry.api.Setting;
import dev.belfry.sql.catalog.Introspection;
import dev.belfry.sql.spi.type.Zones;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The settings, and the zones that one of them can name. */
final class SettingRows {
  private SettingRows() {}

  static Rows<Introspection.SettingState> settings() {
    return Rows.<Introspection.SettingState>of(
            100, inventory -> inventory.session().settings().stream())
        .with("name", Introspection.SettingState::name)
        .with("setting", one -> inUnit(one.name(), one.value()))
        .with("unit", one -> unitOf(one.name()))
        .with(
            "category",
            one -> one.name().startsWith("belfry.") ? "Belfry" : "Client Connection Defaults")
        .with("short_desc", Introspection.SettingState::description)
        .with("context", one -> one.isFixed() ? "internal" : "user")
        .with(
            "vartype",
            one -> one.defaultValue().matches("on|off")
                ? "bool"
                : inUnit(one.name(), one.defaultValue()).matches("-?\\d+") ? "integer" : "string")
        .with("source", Introspection.SettingState::source)
        .with("boot_val", one -> inUnit(one.name(), one.defaultValue()))
        .with("reset_val", one -> inUnit(one.name(), one.resetValue()))
        .fixed(false, "pending_restart");
  }

  static Rows<String> zones() {
    return Rows.<String>of(
            600,
            inventory -> ZoneId.getAvailableZoneIds().stream()
                .filter(id -> !id.startsWith("SystemV/"))
                .sorted())
        .with("name", name -> name)
        .from(
            "abbrev",
            (name, inventory) ->
                Zones.abbreviationOf(Zones.named(name), inventory.context().now()))
        .from(
            "utc_offset",
            (name, inventory) ->
                ZoneId.of(name).getRules().getOffset(inventory.context().now()).getTotalSeconds()
                    + " seconds")
        .from(
            "is_dst",
            (name, inventory) ->
                ZoneId.of(name).getRules().isDaylightSavings(inventory.context().now()));
  }

  /** The engine's own settings are shown as they are written. */
  private static @Nullable String unitOf(String name) {
    return name.contains(".")
        ? null
        : name.endsWith("_timeout") ? "ms" : name.endsWith("_mem") ? "kB" : null;
  }

  private static String inUnit(String name, String value) {
    String unit = unitOf(name);
    if (unit == null) {
      return value;
    }
    return Long.toString(
        unit.equals("ms")
            ? Setting.duration(name, "0", "").parse(value).toMillis()
            : Setting.bytes(name, "", 0, "").parse(value) >> 10);
  }
}
