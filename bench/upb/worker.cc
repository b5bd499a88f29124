// The worker for either build of upb. It does what harness/src/job.rs does for the others, with the same limits.
#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "upb/reflection/def.h"
#include "upb/wire/decode.h"
#include "upb/wire/encode.h"

#define MUST(x) do { if (!(x)) { fprintf(stderr, "failed: %s\n", #x); exit(2); } } while (0)

constexpr double kMinSeconds = 0.02;
constexpr int kMinPasses = 2;
constexpr size_t kSliceBytes = 128 << 10;

struct Arena {
  upb_Arena* p = upb_Arena_New();
  ~Arena() { upb_Arena_Free(p); }
};

static std::string load(const std::string& path) {
  std::ifstream in(path, std::ios::binary);
  MUST(in);
  std::ostringstream content;
  content << in.rdbuf();
  return content.str();
}

static std::vector<std::string_view> records(std::string_view stream) {
  std::vector<std::string_view> records;
  for (size_t i = 0; i < stream.size();) {
    size_t length = 0;
    for (int shift = 0;; shift += 7) {
      unsigned char byte = stream[i++];
      length |= size_t(byte & 127) << shift;
      if (byte < 128) break;
    }
    records.push_back(stream.substr(i, length));
    i += length;
  }
  return records;
}

static void print_record(std::string_view record) {
  size_t length = record.size();
  for (; length > 127; length >>= 7) putchar(length | 128);
  putchar(length);
  fwrite(record.data(), 1, record.size(), stdout);
}

static upb_DefPool* load_pool(const std::string& schemas) {
  Arena arena;
  upb_DefPool* pool = upb_DefPool_New();
  upb_Status status;
  upb_Status_Clear(&status);
  size_t count;
  auto set = google_protobuf_FileDescriptorSet_parse(schemas.data(), schemas.size(), arena.p);
  auto files = google_protobuf_FileDescriptorSet_file(set, &count);
  for (size_t i = 0; i < count; i++) MUST(upb_DefPool_AddFile(pool, files[i], &status));
  return pool;
}

static double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

static size_t heap_in_use() {
  struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

// Gives `operation` each input and a new arena, in which it returns its output.
template <class Input, class Operation>
[[gnu::noinline]] static void timed_pass(const Input* inputs, size_t count, Operation operation, bool show) {
  for (size_t i = 0; i < count; i++) {
    Arena arena;
    std::string_view output = operation(inputs[i], arena);
    if (show) print_record(output);
  }
}

template <class Input, class Operation>
static void run(const std::string& mode, size_t bytes, const std::vector<Input>& inputs, Operation operation) {
  size_t count = inputs.size();
  if (mode == "show") {
    timed_pass(inputs.data(), count, operation, true);
  } else if (mode == "measure") {
    size_t slices = std::max<size_t>(bytes / kSliceBytes, 1), length = (count + slices - 1) / slices;
    std::vector<double> best((count + length - 1) / length, 1e9);
    double start = now();
    for (int passes = 0; passes < kMinPasses || now() - start < kMinSeconds; passes++) {
      for (size_t i = 0; i < best.size(); i++) {
        double before = now();
        timed_pass(&inputs[i * length], std::min(length, count - i * length), operation, false);
        best[i] = std::min(best[i], now() - before);
      }
    }
    for (double seconds : best) printf("%.9f\n", seconds);
  } else {
    for (int passes = std::stoi(mode); passes > 0; passes--) timed_pass(inputs.data(), count, operation, false);
  }
}

int main(int argc, char** argv) {
  MUST(argc == 5);
  std::string row = argv[2], stem = argv[3], mode = argv[4], stream = load(stem + ".bin"), name;
  std::istringstream(load(stem + ".type")) >> name;
  const upb_DefPool* pool = load_pool(load(stem + ".desc"));
  const upb_MessageDef* type = upb_DefPool_FindMessageByName(pool, name.c_str());
  MUST(type);
  const upb_MiniTable* table = upb_MessageDef_MiniTable(type);
  const upb_ExtensionRegistry* extensions = upb_DefPool_ExtensionRegistry(pool);
  const std::vector<std::string_view> inputs = records(stream);

  auto parse = [&](std::string_view bytes, Arena& arena) {
    upb_Message* message = upb_Message_New(table, arena.p);
    int options = kUpb_DecodeOption_AliasString;
    MUST(upb_Decode(bytes.data(), bytes.size(), message, table, extensions, options, arena.p) == kUpb_DecodeStatus_Ok);
    return message;
  };
  if (row == "memory" && mode == "measure") {
    size_t before = heap_in_use();
    std::vector<Arena> arenas(inputs.size());
    for (size_t i = 0; i < inputs.size(); i++) parse(inputs[i], arenas[i]);
    printf("%zu\n", heap_in_use() - before);
    return 0;
  }
  if (row == "parse" || row == "memory") {
    run(mode, stream.size(), inputs, [&](std::string_view bytes, Arena& arena) {
      parse(bytes, arena);
      return std::string_view("");
    });
    return 0;
  }

  MUST(row == "write" || row == "canonical");
  int options = row == "canonical" ? kUpb_EncodeOption_Deterministic : 0;
  Arena held;
  std::vector<upb_Message*> messages;
  for (auto bytes : inputs) messages.push_back(parse(bytes, held));
  run(mode, stream.size(), messages, [&](upb_Message* message, Arena& arena) {
    char* bytes;
    size_t size;
    MUST(upb_Encode(message, table, options, arena.p, &bytes, &size) == kUpb_EncodeStatus_Ok);
    return std::string_view(bytes, size);
  });
}
