package dev.belfry.engine.transaction;

import dev.belfry.api.Aggregate;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.Cursor;
import dev.belfry.api.Explanation;
import dev.belfry.api.Group;
import dev.belfry.api.Index;
import dev.belfry.api.ReadView;
import dev.belfry.api.Report;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.scan.ScanTarget;
import dev.belfry.scan.Scanner;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.index.Tree;
import dev.belfry.storage.stage.Trees;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The operations of {@link dev.belfry.api.ReadTransaction}. */
public final class Reader {
  private final Workspace workspace;
  private final Scanner scanner;
  private final List<OpenScan> openScans = new ArrayList<>(0);
  private long scansOpened;

  /** The table of the last get, as the transaction's snapshot has it, which holds it open. */
  private @Nullable Rows lastRead;

  private record Rows(TableEntry table, Tree tree) {
    @Nullable
    Row get(Object[] keyValues) {
      byte[] key = RowEncoder.keyOf(table, keyValues);
      byte[] value = tree.get(key);
      return value == null ? null : new StoredRow(table.layout(), key, value);
    }
  }

  /** A cursor's or a statement's hold on what it reads. */
  private static final class OpenScan {
    final long number;
    final View view;
    final Thread opener = Thread.currentThread();

    @Nullable
    Runnable closer;

    volatile boolean ended;

    OpenScan(long number, View view) {
      this.number = number;
      this.view = view;
      view.keep();
    }

    void end() {
      ended = true;
      view.close();
    }
  }

  public Reader(Workspace workspace) {
    this.workspace = workspace;
    this.scanner = workspace.resources.scanner;
  }

  public List<Table> tables() {
    try (View view = workspace.view()) {
      return view.tables().stream().map(TableEntry::table).toList();
    }
  }

  public List<CatalogObject> objects() {
    try (View view = workspace.view()) {
      return view.objects();
    }
  }

  public Optional<Table> findTable(String name) {
    try (View view = workspace.view()) {
      return Optional.ofNullable(view.findTable(name)).map(TableEntry::table);
    }
  }

  public TableEntry table(String name) {
    try (View view = workspace.view()) {
      return view.table(name);
    }
  }

  public Optional<Index> findIndex(String name) {
    try (View view = workspace.view()) {
      return view.findIndex(name);
    }
  }

  public @Nullable Row get(Table definition, Object[] key) {
    boolean unchanging = workspace.isUnchanging();
    Rows known = lastRead;
    if (unchanging && known != null && known.table.key().equals(definition.lookupName())) {
      return known.get(key);
    }
    try (View view = viewForRows()) {
      TableEntry table = view.table(definition.lookupName());
      if (!unchanging) {
        byte[] encoded = RowEncoder.keyOf(table, key);
        workspace.noteRead(table, encoded);
        return view.row(table, encoded);
      }
      lastRead = new Rows(table, view.rows(table));
      return lastRead.get(key);
    }
  }

  public Cursor scan(Scan scan) {
    return scan(scan, viewOf(List.of(scan.index())));
  }

  public Cursor scanNewest(Scan scan) {
    return scan(scan, workspace.snapshot() == null ? viewForRows() : workspace.newest());
  }

  private Cursor scan(Scan scan, View view) {
    OpenScan open = new OpenScan(scansOpened++, view);
    ScanTarget target;
    try {
      target = open.view.target(scan.index());
      noteRead(open.view, scan);
    } catch (RuntimeException e) {
      open.end();
      throw e;
    }
    Cursor cursor = scanner.open(target, scan, workspace.caller.statement(), open::end);
    register(open, cursor::close);
    return cursor;
  }

  public ReadView view(Collection<Index> indexes) {
    OpenScan open = new OpenScan(scansOpened++, viewOf(indexes));
    ReadView shared;
    try {
      shared = new StatementView(workspace, open.view, indexes, open::end);
    } catch (RuntimeException e) {
      open.end();
      throw e;
    }
    register(open, shared::close);
    return shared;
  }

  public List<Row> sample(Table definition, int rows) {
    try (View view = workspace.view()) {
      TableEntry table = view.table(definition.lookupName());
      return RowSampler.sample(
          table.layout(), view.rows(table), rows, workspace.caller.statement());
    }
  }

  public Group aggregate(Scan scan, List<? extends Aggregate<?>> aggregates) {
    List<@Nullable Object> values = reading(
        scan, target -> scanner.aggregate(target, scan, workspace.caller.statement(), aggregates));
    return GroupValues.of(List.of(), aggregates, List.of(values)).get(0);
  }

  public List<Group> group(
      Scan scan, List<? extends Column<?>> by, List<? extends Aggregate<?>> aggregates) {
    List<List<@Nullable Object>> groups = reading(
        scan, target -> scanner.group(target, scan, workspace.caller.statement(), by, aggregates));
    return GroupValues.of(by, aggregates, groups);
  }

  public Explanation explain(Scan scan) {
    return reading(scan, target -> scanner.explain(target, scan, workspace.caller.statement()));
  }

  public long estimate(Scan scan) {
    try (View view = workspace.view();
        View newest = view.lacks(scan.index()) ? workspace.newest() : null) {
      return scanner.estimate((newest == null ? view : newest).target(scan.index()), scan);
    }
  }

  public Report statistics(Index index) {
    return reading(Scan.of(index), target -> describe(index, target.indexTree()));
  }

  public List<String> check(Index index) {
    return reading(Scan.of(index), target -> IndexCheck.run(workspace, target));
  }

  /** A mark for {@link #closeCursorsFrom}. */
  public long scansOpened() {
    return scansOpened;
  }

  public void closeCursorsFrom(long mark) {
    while (!openScans.isEmpty() && openScans.get(openScans.size() - 1).number >= mark) {
      close(openScans.remove(openScans.size() - 1));
    }
  }

  /** Another thread may be inside its cursor, which will fail by itself at its next check. */
  public void closeCursorsOfThisThread() {
    openScans.stream().filter(open -> open.opener == Thread.currentThread()).forEach(Reader::close);
  }

  private void register(OpenScan open, Runnable closer) {
    open.closer = closer;
    openScans.removeIf(earlier -> earlier.ended);
    openScans.add(open);
  }

  private static void close(OpenScan open) {
    if (open.closer != null) {
      open.closer.run();
    }
  }

  private View viewOf(Collection<Index> indexes) {
    while (true) {
      View view = viewForRows();
      boolean complete = false;
      try {
        Index lacking = firstLacking(view, indexes);
        if (lacking == null) {
          complete = true;
          return view;
        }
        new StandIns(workspace).buildIndex(view, lacking);
      } finally {
        if (!complete) {
          view.close();
        }
      }
    }
  }

  private static @Nullable Index firstLacking(View view, Collection<Index> indexes) {
    for (Index index : indexes) {
      if (view.lacks(index)) {
        return index;
      }
    }
    return null;
  }

  private View viewForRows() {
    View view = workspace.view();
    if (openScans.isEmpty() || openScans.stream().allMatch(open -> open.ended)) {
      workspace.readFrom(view.version.commitNumber());
    }
    return view;
  }

  private void noteRead(View view, Scan scan) {
    ReadSet reads = workspace.reads();
    if (reads != null) {
      reads.addScan(view.table(scan.index().table().lookupName()).treeId(), scan);
    }
  }

  private <T> T reading(Scan scan, Function<ScanTarget, T> work) {
    try (View view = viewOf(List.of(scan.index()))) {
      noteRead(view, scan);
      return work.apply(view.target(scan.index()));
    }
  }

  private static Report describe(Index index, Tree tree) {
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("index", index.name());
    values.put("entries", Trees.count(tree));
    values.putAll(new TreeMap<>(tree.statistics()));
    return Report.builder(values.keySet().toArray(String[]::new))
        .row(values.values().toArray())
        .build();
  }
}
