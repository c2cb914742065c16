package dev.belfry.sql.catalog;

import static java.util.stream.Collectors.joining;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.WriteTransaction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Who may do what with one object, and from whom they have that. Immutable.
 *
 * <pre>
 * stored  count (4), and for each grant its grantee, its grantor, its privilege's letter (2), is grantable (1)
 * </pre>
 *
 * The owner is stored as a mark and not by name, so that the list follows an object that is given
 * away.
 */
public record Acl(List<Grant> grants) {
  /** The role that everybody belongs to. */
  public static final String PUBLIC = "";

  public static final Acl EMPTY = new Acl(List.of());

  /** The kind of the object that holds it, once it differs from the usual. */
  public static final String KIND = "privileges";

  private static final String OWNER = "\0";

  public record Grant(String grantee, String grantor, Privilege privilege, boolean isGrantable) {
    boolean isLike(Grant other) {
      return grantee.equals(other.grantee)
          && grantor.equals(other.grantor)
          && privilege == other.privilege;
    }
  }

  /** What an object has at first. */
  public static Acl usual(Securable kind, String owner) {
    return new Acl(Stream.concat(
            kind.ofPublic.stream().map(privilege -> new Grant(PUBLIC, owner, privilege, false)),
            kind.privileges.stream().map(privilege -> new Grant(owner, owner, privilege, false)))
        .toList());
  }

  /** That of an object, unless it still has the usual. */
  public static Optional<Acl> of(ReadTransaction transaction, CatalogObject object) {
    Optional<Acl> stored =
        holderOf(transaction, object).map(holder -> decode(holder.contents(), object.owner()));
    return object.oid() == CatalogObject.PUBLIC_SCHEMA
        ? stored.or(() -> Optional.of(usual(Securable.SCHEMA, object.owner())
            .with(new Grant(PUBLIC, object.owner(), Privilege.USAGE, false))))
        : stored;
  }

  /** Makes this that of an object. */
  public void store(WriteTransaction transaction, CatalogObject object) {
    ObjectDefinition definition = ObjectDefinition.of(
            KIND, placeOf(object), Long.toString(object.oid()))
        .withContents(encode(object.owner()));
    holderOf(transaction, object)
        .ifPresentOrElse(
            old -> transaction.replace(old.oid(), definition),
            () -> transaction.create(definition));
  }

  public static Acl decode(byte[] bytes, String owner) {
    ByteArrayDataInput in = ByteStreams.newDataInput(bytes);
    Acl acl = EMPTY;
    for (int left = in.readInt(); left > 0; left--) {
      String grantee = in.readUTF().replace(OWNER, owner);
      String grantor = in.readUTF().replace(OWNER, owner);
      char letter = in.readChar();
      Privilege privilege = Arrays.stream(Privilege.values())
          .filter(one -> one.letter == letter)
          .findAny()
          .orElseThrow();
      acl = acl.with(new Grant(grantee, grantor, privilege, in.readBoolean()));
    }
    return acl;
  }

  public byte[] encode(String owner) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeInt(grants.size());
    for (Grant grant : grants) {
      out.writeUTF(grant.grantee.equals(owner) ? OWNER : grant.grantee);
      out.writeUTF(grant.grantor.equals(owner) ? OWNER : grant.grantor);
      out.writeChar(grant.privilege.letter);
      out.writeBoolean(grant.isGrantable);
    }
    return out.toByteArray();
  }

  public Acl with(Grant given) {
    List<Grant> changed = new ArrayList<>(grants);
    if (grants.stream().noneMatch(given::isLike)) {
      changed.add(given);
    }
    changed.replaceAll(grant -> given.isGrantable && grant.isLike(given) ? given : grant);
    return new Acl(changed);
  }

  /** Without a grant or, if that says it is grantable, just without that option. */
  public Acl without(Grant taken) {
    return new Acl(grants.stream()
        .filter(grant -> taken.isGrantable || !grant.isLike(taken))
        .map(grant -> grant.isLike(taken)
            ? new Grant(grant.grantee, grant.grantor, grant.privilege, false)
            : grant)
        .toList());
  }

  public Acl retaining(Predicate<Grant> test) {
    return new Acl(grants.stream().filter(test).toList());
  }

  /** Just the grants that go back to the owner, through roles that may pass them on. */
  public Acl founded(String owner) {
    Set<Grant> founded = new HashSet<>();
    for (boolean grew = true; grew; ) {
      grew = founded.addAll(grants.stream()
          .filter(grant -> grant.grantor.equals(owner)
              || founded.stream()
                  .anyMatch(source -> source.isGrantable
                      && source.privilege == grant.privilege
                      && source.grantee.equals(grant.grantor)))
          .toList());
    }
    return retaining(founded::contains);
  }

  public boolean mentions(String role) {
    return grants.stream()
        .anyMatch(grant -> grant.grantee.equals(role) || grant.grantor.equals(role));
  }

  /** In PostgreSQL's form, such as {@code ann=r*w/bob}. */
  public List<String> items() {
    Map<List<String>, SortedMap<Privilege, Boolean>> byPair = new LinkedHashMap<>();
    grants.forEach(grant -> byPair
        .computeIfAbsent(List.of(grant.grantee, grant.grantor), pair -> new TreeMap<>())
        .put(grant.privilege, grant.isGrantable));
    List<String> items = new ArrayList<>();
    byPair.forEach((pair, privileges) -> items.add(privileges.entrySet().stream()
        .map(one -> one.getKey().letter + (one.getValue() ? "*" : ""))
        .collect(joining("", spelled(pair.get(0)) + "=", "/" + spelled(pair.get(1))))));
    return items;
  }

  private static String spelled(String role) {
    return role.matches("\\w*") ? role : '"' + role.replace("\"", "\"\"") + '"';
  }

  public static Optional<CatalogObject> holderOf(
      ReadTransaction transaction, CatalogObject object) {
    return transaction.findObjects(KIND, placeOf(object), Long.toString(object.oid())).stream()
        .findAny();
  }

  /**
   * It is a part of its object, and so goes with that. In a schema it would keep that from being
   * dropped.
   */
  static long placeOf(CatalogObject object) {
    return object.kind().equals("schema") ? CatalogObject.NO_SCHEMA : object.oid();
  }
}
