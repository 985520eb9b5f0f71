// Searches a gallery through the service, with nothing but a JDK of version 11 or later.
//
//   THENAR_TOKEN=... java Search.java http://127.0.0.1:8420 probe.png

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

public class Search {
  public static void main(String[] arguments) throws Exception {
    String boundary = UUID.randomUUID().toString();
    String head = "--" + boundary + "\r\nContent-Disposition: form-data; name=\"probe\"; filename=\"probe\"\r\n\r\n";
    String tail = "\r\n--" + boundary + "--\r\n";
    List<byte[]> body = List.of(
        head.getBytes(StandardCharsets.US_ASCII),
        Files.readAllBytes(Path.of(arguments[1])),
        tail.getBytes(StandardCharsets.US_ASCII));

    HttpRequest request = HttpRequest.newBuilder(URI.create(arguments[0]).resolve("/v1/search"))
        .version(HttpClient.Version.HTTP_1_1)
        .header("Authorization", "Bearer " + System.getenv("THENAR_TOKEN"))
        .header("Content-Type", "multipart/form-data; boundary=" + boundary)
        .POST(BodyPublishers.ofByteArrays(body))
        .build();
    HttpResponse<String> answer = HttpClient.newHttpClient().send(request, BodyHandlers.ofString());

    System.out.println(answer.body());  // JSON, with "decision" and "candidates", or else with "error"
    System.exit(answer.statusCode() == 200 ? 0 : 2);
  }
}
