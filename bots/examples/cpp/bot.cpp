// A Cabo bot in C++. It draws, discards, and calls once a round is four turns old.
// A real one would put a JSON library's header into its folder.
#include <iostream>
#include <string>

std::string between(const std::string& text, const std::string& start, char end) {
    auto from = text.find(start) + start.size();
    return text.substr(from, text.find(end, from) - from);
}

std::string act(const std::string& request) {
    auto options = between(request, "\"options\":[", ']');
    bool may_call = options.find("\"cabo\"") != std::string::npos;
    int turns = std::stoi(between(request, "\"turns\":", ','));
    return turns >= 4 && may_call ? "cabo" : between(options, "\"", '"');
}

int main() {
    for (std::string request; std::getline(std::cin, request);) {
        bool is_move = between(request, "\"type\":\"", '"') == "act";
        std::cout << (is_move ? "{\"move\": \"" + act(request) + "\"}" : "{}") << std::endl;
    }
}
