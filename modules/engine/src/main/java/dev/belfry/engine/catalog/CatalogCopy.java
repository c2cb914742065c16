package dev.belfry.engine.catalog;

import static java.util.Objects.requireNonNull;

import dev.belfry.engine.catalog.CatalogChange.CreateDatabase;
import dev.belfry.storage.commit.Changes.SequenceValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The definitions of a database, made ready for a new one. Objects keep their OIDs, since bundles
 * store those in contents and rows that the engine cannot read. Whatever has an id in the whole
 * engine gets a new one: trees, counters, channels and the database itself.
 */
public final class CatalogCopy {
  private final Catalog catalog;
  private final Sequence ids;
  private final long databaseId;
  private final List<CatalogRow> rows = new ArrayList<>();
  private final List<SequenceValue> rowIds = new ArrayList<>();
  private final Map<Long, Long> trees = new LinkedHashMap<>();

  public CatalogCopy(Catalog catalog, DatabaseEntry template, String name) {
    this.catalog = catalog;
    this.ids = catalog.objectIds();
    this.databaseId = ids.next();
    rows.addAll(ObjectRows.of(new CreateDatabase(databaseId, name, true)));
    trees.put(databaseId, template.id());
    template.tables().values().forEach(this::copy);
    template.channels().all().forEach(channel -> copy(channel, template));
    template.objects().all(DefinedObjects.NONE).forEach(this::copy);
  }

  /** They are read back from their rows, so that no table shares an instance with the template. */
  public CatalogChanges changes() {
    return new CatalogChanges(ObjectRows.assemble(rows));
  }

  /** The positions that the commit must log. */
  public List<SequenceValue> sequences() {
    List<SequenceValue> all = new ArrayList<>(rowIds);
    all.add(new SequenceValue(ids.id(), ids.last()));
    return all;
  }

  /** By the id of each new tree, that of the template's tree whose entries it is to have. */
  public Map<Long, Long> trees() {
    return Collections.unmodifiableMap(trees);
  }

  private void copy(TableEntry table) {
    TableEntry copy = table.copy(ids);
    rows.addAll(ObjectRows.of(databaseId, copy));
    pair(copy.treeIds(), table.treeIds());
    if (copy.rowIds().last() > 0) {
      rowIds.add(new SequenceValue(copy.rowIds().id(), copy.rowIds().last()));
    }
  }

  private void copy(ChannelEntry channel, DatabaseEntry template) {
    ChannelEntry copy = ChannelEntry.create(channel.channel(), channel.owner(), ids);
    rows.add(ObjectRows.of(databaseId, copy, template.tables()::get));
    pair(copy.treeIds(), channel.treeIds());
  }

  private void copy(CatalogRow object) {
    rows.add(new CatalogRow(
        databaseId,
        object.oid(),
        object.kind(),
        object.schemaOid(),
        object.name(),
        object.owner(),
        object.dependencies(),
        SequenceEntry.describes(object) ? withNewCounter(object) : object.definition()));
  }

  /** A counter may be ahead of the version that is copied, as it is after any rollback. */
  private byte[] withNewCounter(CatalogRow sequence) {
    SequenceEntry old = SequenceEntry.of(sequence);
    SequenceCounter counter = requireNonNull(catalog.counter(old.counterId()));
    return new SequenceEntry(ids.next(), counter.position(), old.definition())
        .asObject()
        .contents();
  }

  private void pair(List<Long> copies, List<Long> originals) {
    for (int i = 0; i < copies.size(); i++) {
      trees.put(copies.get(i), originals.get(i));
    }
  }
}
