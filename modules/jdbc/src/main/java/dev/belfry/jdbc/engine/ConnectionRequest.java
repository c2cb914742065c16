package dev.belfry.jdbc.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import java.net.URLDecoder;
import java.sql.DriverPropertyInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;

/** A URL and its properties, checked, and sorted by whom they are for. */
public final class ConnectionRequest {
  public static final String PREFIX = "jdbc:belfry:";
  public static final String DATABASE = "database";

  private static final String KEEP = "keep";
  private static final String SETTING_PREFIX = "belfry.";

  /** The first database, and the first role. */
  private static final String FIRST = "belfry";

  /** The properties of PostgreSQL's driver that would lead it elsewhere. */
  private static final Set<String> OF_A_SERVER =
      Set.of("PGHOST", "PGPORT", "PGDBNAME", "service", "socketFactory", "socketFactoryArg");

  final Location location;
  final Map<String, String> settings = new HashMap<>();
  private final Properties forDriver = new Properties();
  private String database = FIRST;
  private boolean keeps = true;

  private ConnectionRequest(Location location) {
    this.location = location;
  }

  /** The URL's values take the place of the properties', as with PostgreSQL's driver. */
  public static ConnectionRequest parse(String url, @Nullable Properties properties) {
    if (!url.startsWith(PREFIX)) {
      throw refusal("the URL does not begin with " + PREFIX + " as it must. " + Location.FORMS);
    }
    int query = url.indexOf('?');
    ConnectionRequest request = new ConnectionRequest(
        Location.parse(url.substring(PREFIX.length(), query < 0 ? url.length() : query)));
    if (properties != null) {
      request.takeAll(properties);
    }
    if (query >= 0) {
      request.takeAll(url.substring(query + 1));
    }
    return request;
  }

  public String database() {
    return database;
  }

  /** What PostgreSQL's driver is to be given. */
  public Properties driverProperties() {
    Properties all = (Properties) forDriver.clone();
    if (all.getProperty("user", "").isEmpty()) {
      all.setProperty("user", FIRST);
    }
    all.setProperty("PGDBNAME", database);
    return all;
  }

  public DriverPropertyInfo[] describeProperties() {
    List<DriverPropertyInfo> all = new ArrayList<>();
    all.add(describe(DATABASE, database, "The database to connect to."));
    all.add(describe(KEEP, String.valueOf(keeps), "Whether mem: data outlasts its connections."));
    for (PGProperty property : PGProperty.values()) {
      if (!OF_A_SERVER.contains(property.getName())) {
        DriverPropertyInfo info = property.toDriverPropertyInfo(forDriver);
        info.required = false;
        all.add(info);
      }
    }
    return all.toArray(new DriverPropertyInfo[0]);
  }

  /** Whether data in memory is to stay when its engine closes. */
  boolean keeps() {
    return keeps;
  }

  static BelfryException refusal(String message) {
    return new BelfryException(SqlState.INVALID_PARAMETER, message);
  }

  private void takeAll(Properties properties) {
    for (String name : properties.stringPropertyNames()) {
      take(name, properties.getProperty(name));
    }
    for (Map.Entry<Object, Object> entry : properties.entrySet()) {
      take(entry.getKey().toString(), entry.getValue().toString()); // those that are no strings too
    }
  }

  private void takeAll(String query) {
    for (String pair : query.split("&", -1)) {
      int equals = pair.indexOf('=');
      if (equals >= 0) {
        String name = pair.substring(0, equals);
        take(name, decode(name, pair.substring(equals + 1)));
      } else if (!pair.isEmpty()) {
        throw refusal("the URL's property \"" + pair + "\" has no value. Write name=value.");
      }
    }
  }

  private void take(String name, String value) {
    if (name.equals(DATABASE)) {
      database = value;
    } else if (name.equals(KEEP)) {
      takeKeep(value);
    } else if (name.startsWith(SETTING_PREFIX)) {
      settings.put(name, value);
    } else if (OF_A_SERVER.contains(name)) {
      throw refusal("the property \"" + name + "\" is for a server, and this engine is in process");
    } else {
      checkForDriver(name, value);
      forDriver.setProperty(name, value);
    }
  }

  private void takeKeep(String value) {
    if (!location.isMemory()) {
      throw refusal("the property \"keep\" is only for mem: URLs");
    } else if (!value.equals("true") && !value.equals("false")) {
      throw refusal("the property \"keep\" is true or false, not \"" + value + "\"");
    }
    keeps = value.equals("true");
  }

  /** PostgreSQL's driver would take an unknown name, and many a wrong value, for none. */
  private static void checkForDriver(String name, String value) {
    PGProperty property = PGProperty.forName(name);
    if (property == null) {
      throw refusal("there is no property \"" + name + "\"." + suggestionFor(name));
    }
    String[] choices = property.getChoices();
    String usual = property.getDefaultValue();
    if (choices == null && ("true".equals(usual) || "false".equals(usual))) {
      choices = new String[] {"true", "false"};
    }
    if (choices != null && List.of(choices).stream().noneMatch(value::equalsIgnoreCase)) {
      throw refusal("the property \"%s\" is one of %s, not \"%s\""
          .formatted(name, String.join(", ", choices), value));
    }
  }

  private static String suggestionFor(String name) {
    List<String> known = new ArrayList<>(List.of(DATABASE, KEEP));
    for (PGProperty property : PGProperty.values()) {
      known.add(property.getName());
    }
    return known.stream()
        .filter(name::equalsIgnoreCase)
        .map(near -> " Did you mean " + near + "?")
        .findAny()
        .orElse(" There are database, keep, belfry.SETTING and those of PostgreSQL's driver.");
  }

  private static String decode(String name, String value) {
    try {
      return URLDecoder.decode(value, UTF_8);
    } catch (IllegalArgumentException e) {
      throw refusal("the URL's property \"" + name + "\" has a % that is not written as %25");
    }
  }

  private static DriverPropertyInfo describe(String name, String value, String description) {
    DriverPropertyInfo info = new DriverPropertyInfo(name, value);
    info.description = description;
    return info;
  }
}
