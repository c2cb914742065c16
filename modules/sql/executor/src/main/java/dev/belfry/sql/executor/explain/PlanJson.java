package dev.belfry.sql.executor.explain;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.Ascii;
import dev.belfry.api.Explanation;
import dev.belfry.api.Report;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/** A plan in the shape of PostgreSQL's JSON, which tools that draw plans can read. */
public final class PlanJson {
  private static final JsonFactory JSON = new JsonFactory();
  private static final List<String> SCAN_FIGURES = List.of(
      "coordinator", "primitive_scans", "leaves_read", "pages_read", "entries", "table_lookups");

  private PlanJson() {}

  public static String of(PlanNode top, Map<String, Object> summary) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text).useDefaultPrettyPrinter()) {
      json.writeStartArray();
      json.writeStartObject();
      json.writeFieldName("Plan");
      write(top, json);
      writeFields(summary, json);
      json.writeEndObject();
      json.writeEndArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(PlanNode node, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("Node Type", node.type);
    if (node.role != null) {
      json.writeStringField("Subplan Name", node.role);
    }
    writeFields(node.names, json);
    if (node.estimatedRows != null) {
      json.writeNumberField("Plan Rows", node.estimatedRows);
    }
    if (node.actual != null) {
      json.writeNumberField("Actual Rows", PlanNode.rowsPerLoop(node.actual));
      json.writeNumberField("Actual Loops", node.actual.loops().sum());
    }
    writeFields(node.details, json);
    if (node.measured != null) {
      write(node.measured, json);
    }
    if (!node.inputs.isEmpty()) {
      json.writeArrayFieldStart("Plans");
      for (PlanNode input : node.inputs) {
        write(input, json);
      }
      json.writeEndArray();
    }
    json.writeEndObject();
  }

  private static void write(Explanation scan, JsonGenerator json) throws IOException {
    writeFigures(scan.summary(), 0, SCAN_FIGURES, json);
    json.writeArrayFieldStart("Workers");
    for (int worker = 0; worker < scan.workers().rows().size(); worker++) {
      json.writeStartObject();
      writeFigures(scan.workers(), worker, scan.workers().columns(), json);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static void writeFigures(Report report, int row, List<String> columns, JsonGenerator json)
      throws IOException {
    for (String column : columns) {
      json.writeObjectField(
          StepTitles.capitalized(Ascii.toUpperCase(column)), report.get(row, column));
    }
  }

  private static void writeFields(Map<String, ?> fields, JsonGenerator json) throws IOException {
    for (Map.Entry<String, ?> field : fields.entrySet()) {
      json.writeObjectField(field.getKey(), field.getValue());
    }
  }
}
