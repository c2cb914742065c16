package dev.belfry.sql.catalog;

import static java.util.Objects.requireNonNullElse;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.SequenceDefinition;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the names in a stored text meant when it was written. The text is bound again at each use,
 * with every look-up answered from here, so it follows whatever has been renamed or moved since and
 * does not see what has been added.
 *
 * <pre>
 * names      database, list of schemas, temporary schema or "", list of look-ups, list of relations
 * look-up    kind, schema's OID (8), name, list of the OIDs found (8)
 * relation   OID (8), list of columns: number (4), name, is read (1)
 * </pre>
 */
public final class FixedNames {
  private static final Set<String> KINDS = Set.of(
      CatalogObject.SCHEMA,
      CatalogObject.TABLE,
      CatalogObject.VIEW,
      SequenceDefinition.KIND,
      TypeDefinition.KIND,
      RoutineDefinition.KIND);

  private record LookUp(String kind, long schemaOid, String name) {}

  private record ColumnOf(long relationOid, int number) {}

  private final SearchPath path;
  private final boolean isRecording;
  private final Map<LookUp, List<Long>> found = new LinkedHashMap<>();
  private final Map<Long, Map<Integer, String>> columns = new LinkedHashMap<>();
  private final Set<ColumnOf> read = new HashSet<>();
  private final Set<Long> needed = new LinkedHashSet<>();

  private FixedNames(SearchPath path, boolean isRecording) {
    this.path = path;
    this.isRecording = isRecording;
  }

  /** Empty ones, which note what a text's first binding looks up. */
  public static FixedNames recording(SearchPath path) {
    return new FixedNames(path, true);
  }

  /** The objects that the recorded text cannot do without. */
  public Set<Long> needed() {
    return needed;
  }

  /** By number, the names that a relation's columns had, given those that they have now. */
  public Map<Integer, String> columnsOf(long relationOid, Map<Integer, String> current) {
    return isRecording
        ? columns.computeIfAbsent(relationOid, oid -> current)
        : columns.getOrDefault(relationOid, current);
  }

  public void noteRead(long relationOid, int number) {
    read.add(new ColumnOf(relationOid, number));
  }

  public boolean reads(long relationOid, int number) {
    return read.contains(new ColumnOf(relationOid, number));
  }

  SearchPath path() {
    return path;
  }

  /** Null if the look-up is to be made now. */
  @Nullable
  List<Long> recall(String kind, long schemaOid, String name) {
    return isRecording ? null : found.get(new LookUp(kind, schemaOid, name));
  }

  void note(String kind, long schemaOid, String name, List<CatalogObject> objects) {
    if (isRecording && KINDS.contains(kind)) {
      List<Long> oids = objects.stream().map(CatalogObject::oid).toList();
      found.put(new LookUp(kind, schemaOid, name), oids);
      if (!kind.equals(CatalogObject.SCHEMA) && !kind.equals(RoutineDefinition.KIND)) {
        needed.addAll(oids);
      }
    }
  }

  /** Of the routines that have a name, only those that are called are needed. */
  void noteCall(long oid) {
    if (isRecording && found.values().stream().anyMatch(oids -> oids.contains(oid))) {
      needed.add(oid);
    }
  }

  public void write(ByteArrayDataOutput out) {
    out.writeUTF(path.database());
    out.writeInt(path.schemas().size());
    path.schemas().forEach(out::writeUTF);
    out.writeUTF(requireNonNullElse(path.temporary(), ""));
    out.writeInt(found.size());
    found.forEach((lookUp, oids) -> {
      out.writeUTF(lookUp.kind);
      out.writeLong(lookUp.schemaOid);
      out.writeUTF(lookUp.name);
      out.writeInt(oids.size());
      oids.forEach(out::writeLong);
    });
    out.writeInt(columns.size());
    columns.forEach((oid, names) -> {
      out.writeLong(oid);
      out.writeInt(names.size());
      names.forEach((number, name) -> {
        out.writeInt(number);
        out.writeUTF(name);
        out.writeBoolean(reads(oid, number));
      });
    });
  }

  public static FixedNames read(ByteArrayDataInput in) {
    String database = in.readUTF();
    List<String> schemas = Stream.generate(in::readUTF).limit(in.readInt()).toList();
    String temporary = in.readUTF();
    FixedNames names = new FixedNames(
        new SearchPath(database, schemas, temporary.isEmpty() ? null : temporary, Actor.HOST),
        false);
    for (int left = in.readInt(); left > 0; left--) {
      names.found.put(
          new LookUp(in.readUTF(), in.readLong(), in.readUTF()),
          Stream.generate(in::readLong).limit(in.readInt()).toList());
    }
    for (int relations = in.readInt(); relations > 0; relations--) {
      long oid = in.readLong();
      Map<Integer, String> byNumber = new LinkedHashMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        int number = in.readInt();
        byNumber.put(number, in.readUTF());
        if (in.readBoolean()) {
          names.noteRead(oid, number);
        }
      }
      names.columns.put(oid, byNumber);
    }
    return names;
  }
}
