package io.cistern.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** A small file in each format. */
public final class SampleFiles {
  static final String CSV =
      """
      Export of the north district
      sensor_id;Datum;Zeit;liters;note
      m1;13.03.26;00:15;1,5;"valve; ""open""\"
      m1;14.03.26;24:00;1.234,5;
      007;25.10.26;02:30;NAN;late
      Total;;;1236;
      """;

  static final String TOA5 =
      """
      "TOA5","Weir","CR6","1","CR6.Std.11","CPU:weir.CR6","14","Table15"
      "TIMESTAMP","RECORD","Level(1)","Name"
      "TS","RN","cm",""
      "","","Avg","Smp"
      "2026-03-13 00:15:00",0,"NAN","NAN"
      "2026-03-13 00:30:00.25",1,12.5,"upper"
      """;

  static final String JSON_LINES =
      """
      {"sensor":"007","time":"2026-03-13T00:00:00Z","liters":1.5,"radio":{"ok":true},"code":"12"}
      {"liters":null,"time":"2026-03-13T01:15:00+01:00","sensor":"007","tags":["a",1.10]}
      """;

  static final String LINE_PROTOCOL =
      """
      # a comment
      water,site=north\\ end,sensor=m1 liters=1.5,count=3i,open=t,note="a \\"b\\", c" 1773360000
      air,b=2,a=1 temp=-4e-1 1773360000000000001
      """;

  static final String GREEN_BUTTON =
      """
      <?xml version="1.0" encoding="UTF-8"?>
      <feed xmlns="http://www.w3.org/2005/Atom" xmlns:e="http://naesb.org/espi">
      <entry><content><e:IntervalBlock>
      <e:interval><e:duration>7200</e:duration><e:start>1773360000</e:start></e:interval>
      <e:IntervalReading><e:timePeriod><e:duration>3600</e:duration><e:start>1773360000</e:start></e:timePeriod><e:value>26</e:value></e:IntervalReading>
      <e:IntervalReading><e:timePeriod><e:duration>3600</e:duration><e:start>1773363600</e:start></e:timePeriod><e:value>lots</e:value></e:IntervalReading>
      </e:IntervalBlock></content><link rel="self" href="/UsagePoint/77/MeterReading/1/IntervalBlock/1"/></entry>
      <entry><link rel="self" href="/ReadingType/1"/><content><e:ReadingType><e:uom>72</e:uom></e:ReadingType></content></entry>
      <entry><link rel="self" href="/ReadingType/2"/><content><e:ReadingType><e:powerOfTenMultiplier>3</e:powerOfTenMultiplier><e:uom>128</e:uom></e:ReadingType></content></entry>
      <entry><link rel="self" href="/UsagePoint/77/MeterReading/1"/><link rel="related" href="/ReadingType/2"/><content><e:MeterReading/></content></entry>
      </feed>
      """;

  static final String NEM12 =
      """
      100,NEM12,202606150900,AAA,BBB
      200,X000000001,E1B1,1,E1,N1,S1,KWH,360,
      300,20260613,1,2,3,0,V,,,20260615080000,
      400,1,2,A,,
      400,3,3,S14,32,
      400,4,4,N,,
      200,X000000001,E1B1,2,B1,N1,S1,KWH,720,
      300,20260613,.5,0.25,E52,,,20260615080000,
      500,O,S01,20260615080000,
      900
      """;

  static final String CMEP =
      """
      MEPMD01,20080501,VENDOR,UT:1,1001,R1,202606031515,M1,OK,W,CF,0.1,00000100,3,202606020800,R0,3,,N32,0,,E4,6
      MEPMD01,20080501,VENDOR,UT:1,1001,R1,202606031515,M1,OK,W,CFREG,,00000100,1,202606021000,,512,H1A2B
      """;

  static final String ANNOTATED =
      """
      #group,false,false,true,true,false,false,true,true,true
      #datatype,string,long,dateTime:RFC3339,dateTime:RFC3339,dateTime:RFC3339,double,string,string,string
      #default,_result,,,,,,,,
      ,result,table,_start,_stop,_time,_value,_field,_measurement,sensor_id
      ,,0,2026-05-01T00:00:00Z,2026-07-01T00:00:00Z,2026-06-01T00:00:00Z,10,liters,water,ix1
      ,,0,2026-05-01T00:00:00Z,2026-07-01T00:00:00Z,2026-06-01T01:00:00Z,20,liters,water,ix1
      ,,1,2026-05-01T00:00:00Z,2026-07-01T00:00:00Z,2026-06-01T00:00:00Z,55.5,psi,water,ix1

      #group,false,false,false,false,true,true,true
      #datatype,string,long,dateTime:RFC3339,long,string,string,string
      #default,_result,,,,count,,
      ,result,table,_time,_value,_field,_measurement,sensor_id
      ,,2,2026-06-01T01:00:00Z,9007199254740993,,water,ix1
      """;

  static final String WRAPPED_JSON =
      """
      {"timestamp":"2026-07-01T00:00:00Z","data":{"meters":[
        {"readings":[{"date":"2026-06-13T00:00:00Z","value":1},{"date":"2026-06-13T01:00:00Z","value":2}],"meter":"a","unit":"m3"},
        {"meter":"b","unit":"L","readings":[{"date":"2026-06-13T00:00:00Z","value":3}]}]},
       "links":[{"rel":"self"},{"rel":"next"}]}
      """;

  private SampleFiles() {}

  /** Returns one of the files that parquet/write.py has written. */
  static byte[] parquet(String name) throws IOException {
    return Resources.toByteArray(Resources.getResource("parquet/" + name + ".parquet"));
  }

  static byte[] zip(Map<String, byte[]> files) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(packed)) {
      for (Map.Entry<String, byte[]> file : new TreeMap<>(files).entrySet()) {
        ZipEntry entry = new ZipEntry(file.getKey());
        entry.setTimeLocal(LocalDate.of(2026, 1, 1).atStartOfDay());
        out.putNextEntry(entry);
        out.write(file.getValue());
      }
    }
    return packed.toByteArray();
  }

  public static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(content);
    }
    return packed.toByteArray();
  }

  /** Returns a zip file with each of its parts changed, and with no dates. */
  static byte[] repacked(byte[] zip, UnaryOperator<byte[]> change) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (ZipFile in =
            ZipFile.builder().setSeekableByteChannel(new SeekableInMemoryByteChannel(zip)).get();
        ZipOutputStream out = new ZipOutputStream(packed)) {
      for (ZipArchiveEntry part : Collections.list(in.getEntries())) {
        if (!part.getName().startsWith("docProps")) {
          ZipEntry entry = new ZipEntry(part.getName());
          entry.setTimeLocal(LocalDate.of(2026, 1, 1).atStartOfDay());
          out.putNextEntry(entry);
          out.write(change.apply(in.getInputStream(part).readAllBytes()));
        }
      }
    }
    return packed.toByteArray();
  }

  /** Returns a workbook with a sheet of notes, and then a table under a title. */
  static byte[] workbook() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (Workbook book = new Workbook(out, "test", "1.0")) {
      book.newWorksheet("Notes").value(0, 0, "Read me");
      Worksheet sheet = book.newWorksheet("Data");
      sheet.value(0, 1, "March");
      List<String> names = List.of("Meter ID", "Date", "Time", "Volume (m3)");
      for (int i = 0; i < names.size(); i++) {
        sheet.value(2, 1 + i, names.get(i));
      }
      for (int row = 3; row < 5; row++) {
        sheet.value(row, 1, 7);
        sheet.style(row, 1).format("000").set();
        sheet.value(row, 2, LocalDate.of(2026, 1, 2));
        sheet.style(row, 2).format("dd/mm/yyyy").set();
        sheet.value(row, 3, (row - 3) / 96.0);
        sheet.style(row, 3).format("h:mm AM/PM").set();
        sheet.value(row, 4, row + 0.125);
        sheet.style(row, 4).format("#,##0.0 \"m3\"").set();
      }
    }
    return out.toByteArray();
  }

  /** Returns two records as another program writes them, with local times. */
  static byte[] avro(CodecFactory codec) throws IOException {
    Schema schema =
        new Schema.Parser()
            .parse(
                """
                {"type":"record","name":"R","fields":[
                  {"name":"meter","type":"string"},
                  {"name":"at","type":{"type":"long","logicalType":"local-timestamp-micros"}},
                  {"name":"flow","type":["null","float"]},
                  {"name":"count","type":"long"},
                  {"name":"bins","type":{"type":"array","items":"int"}}]}
                """);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (DataFileWriter<GenericRecord> file = new DataFileWriter<>(new GenericDatumWriter<>())) {
      file.setCodec(codec).create(schema, out, new byte[16]);
      for (int i = 0; i < 2; i++) {
        GenericRecord record = new GenericData.Record(schema);
        record.put("meter", "007");
        record.put("at", 1_773_360_000_000_000L + i);
        record.put("flow", i == 0 ? null : Float.valueOf(0.1f));
        record.put("count", Long.MAX_VALUE - i);
        record.put("bins", List.of(i, 2));
        file.append(record);
      }
    }
    return out.toByteArray();
  }
}
