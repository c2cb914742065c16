import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Prints what each method of {@link DatabaseMetaData} that gives rows says of the schema lib. */
public final class MetaData {
  /** These list the server's own types and databases. */
  private static final Set<String> OF_SERVER = Set.of("getTypeInfo", "getCatalogs");

  /** These hold OIDs and estimates. */
  private static final Set<String> VARYING = Set.of("SPECIFIC_NAME", "CARDINALITY", "PAGES");

  public static void main(String[] arguments) throws Exception {
    try (Connection connection =
        DriverManager.getConnection(arguments[0], "belfry", System.getenv("PGPASSWORD"))) {
      Method[] methods = DatabaseMetaData.class.getMethods();
      Arrays.sort(methods, Comparator.comparing(Method::toString));
      for (Method method : methods) {
        if (method.getReturnType() == ResultSet.class) {
          System.out.println(method.getName());
          print(method, connection.getMetaData());
        }
      }
    }
  }

  private static void print(Method method, DatabaseMetaData data) throws Exception {
    try (ResultSet rows = (ResultSet) method.invoke(data, argumentsOf(method))) {
      List<String> lines = new ArrayList<>();
      while (rows.next() && !OF_SERVER.contains(method.getName())) {
        List<String> values = new ArrayList<>();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          if (!VARYING.contains(rows.getMetaData().getColumnLabel(i))) {
            values.add(rows.getString(i));
          }
        }
        lines.add("  " + values);
      }
      lines.stream().sorted().forEach(System.out::println);
    } catch (InvocationTargetException e) {
      System.out.println("  fails with " + ((SQLException) e.getCause()).getSQLState());
    }
  }

  /** The second is the schema, and the third a table or a pattern of names. */
  private static Object[] argumentsOf(Method method) {
    Class<?>[] types = method.getParameterTypes();
    String name = method.getName();
    boolean needsTable = name.matches(".*(Keys|IndexInfo|RowIdentifier|ColumnPrivileges|Reference)");
    Object[] given = new Object[types.length];
    for (int i = 0; i < types.length; i++) {
      if (types[i] == int.class || types[i] == boolean.class) {
        given[i] = types[i] == int.class ? (Object) 0 : (Object) false;
      } else if (types[i] == String.class && i % 3 == 1) {
        given[i] = "lib";
      } else if (types[i] == String.class && i % 3 == 2 && needsTable) {
        given[i] = i == 2 && name.matches("getExportedKeys|getCrossReference") ? "author" : "book";
      }
    }
    return given;
  }
}
