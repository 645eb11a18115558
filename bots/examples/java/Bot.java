// A Cabo bot in Java. It draws, discards, and calls once a round is four turns old.
// A real one would put a JSON library's jar into its folder, and name that after -cp.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public class Bot {
    static String field(String request, String pattern) {
        Matcher found = Pattern.compile(pattern).matcher(request);
        return found.find() ? found.group(1) : "";
    }

    static String act(String request) {
        String options = field(request, "\"options\":\\[([^\\]]*)");
        int turns = Integer.parseInt(field(request, "\"turns\":(\\d+)"));
        return turns >= 4 && options.contains("\"cabo\"") ? "cabo" : field(options, "\"([^\"]*)");
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        for (String request; (request = requests.readLine()) != null; ) {
            boolean isMove = field(request, "\"type\":\"([^\"]*)").equals("act");
            System.out.println(isMove ? "{\"move\": \"" + act(request) + "\"}" : "{}");
        }
    }
}
