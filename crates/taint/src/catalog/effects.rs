//! How data moves through the libraries' methods, where their result is not simply made from their operands.

use super::Effect::{
    self, Applies, Clean, Copies, Empties, Entries, Envelops, Gets, Keys, Maps, Pairs, Puts, Selects, Stores, Wraps,
};
use super::Row;
use crate::code::Operand::{Arg, Receiver};

const MAPS: &str = "java.util.Map java.util.AbstractMap java.util.HashMap java.util.LinkedHashMap java.util.TreeMap \
    java.util.EnumMap java.util.Hashtable java.util.Properties java.util.SortedMap java.util.NavigableMap \
    java.util.concurrent.Concurrent* org.springframework.util.MultiValueMap* org.springframework.util.LinkedMultiValueMap \
    org.springframework.http.HttpHeaders org.json.* com.alibaba.fastjson.JSONObject com.fasterxml.jackson.databind.JsonNode \
    com.fasterxml.jackson.databind.node.ObjectNode com.google.gson.JsonObject";
const STREAMS: &str = "java.util.* reactor.core.* io.reactivex.* io.smallrye.mutiny.*";

pub(super) const EFFECTS: &[Row<Effect>] = &[
    ("java.util.function.* java.util.concurrent.Callable", "accept apply* call get test", Applies),
    // Maps and their like.
    ("java.util.concurrent.ConcurrentLinked* java.util.concurrent.ConcurrentSkipListSet", "add* offer* push", Stores),
    (MAPS, "add addProperty compute* merge put putIfAbsent replace set setProperty", Puts),
    (MAPS, "get getFirst getOrDefault getProperty getString optString path remove", Gets),
    (MAPS, "keySet", Keys),
    (MAPS, "entrySet", Entries),
    ("java.util.Map.Entry", "getKey", Keys),
    ("java.util.Map.Entry", "getValue", Gets),
    ("java.util.Map", "entry of", Pairs),
    ("java.util.Collections", "singletonMap", Pairs),
    ("javax.servlet.*", "setAttribute", Puts),
    ("javax.servlet.*", "getAttribute", Gets),
    ("javax.servlet.http.Cookie javax.servlet.http.Part javax.servlet.ServletInputStream", "get*", Selects),
    // Collections, streams and text.
    ("java.util.Collections", "addAll", Copies { from: Arg(1), to: 0 }),
    ("java.lang.System", "arraycopy", Copies { from: Arg(0), to: 2 }),
    ("java.util.* java.lang.StringBu* java.lang.AbstractStringBuilder", "clear setLength", Empties),
    (STREAMS, "flatMap* map mapMulti mapToObj concatMap switchMap then* transform", Maps),
    (
        STREAMS,
        "filter findAny findFirst get getFirst getLast iterator next orElseThrow peek poll remove sorted stream subList",
        Selects,
    ),
    ("java.lang.String", "getBytes split", Selects),
    ("java.io.BufferedWriter java.io.BufferedOutputStream java.io.OutputStreamWriter", "<init>", Wraps),
    (
        "java.io.InputStream java.io.Reader java.io.Buffered* javax.servlet.ServletInputStream",
        "read transferTo",
        Copies { from: Receiver, to: 0 },
    ),
    (
        "org.apache.commons.io.IOUtils org.springframework.util.StreamUtils org.springframework.util.FileCopyUtils",
        "copy",
        Copies { from: Arg(0), to: 1 },
    ),
    ("org.springframework.beans.BeanUtils", "copyProperties", Copies { from: Arg(0), to: 1 }),
    ("org.apache.commons.beanutils.*", "copyProperties", Copies { from: Arg(1), to: 0 }),
    ("org.springframework.http.HttpEntity org.springframework.http.ResponseEntity", "<init>", Envelops),
    // These look something up, digest it, or send it away.
    ("java.lang.System", "getenv getProperty", Gets),
    ("org.springframework.core.env.* java.util.ResourceBundle", "get*", Gets),
    (
        "java.security.MessageDigest javax.crypto.Mac org.apache.commons.codec.digest.* org.springframework.util.DigestUtils",
        "*",
        Clean,
    ),
    (
        "org.springframework.security.crypto.* org.springframework.beans.factory.* org.springframework.context.*",
        "*",
        Clean,
    ),
    (
        "java.io.PrintStream java.util.logging.* org.slf4j.* org.apache.commons.logging.* org.apache.log4j.* org.apache.logging.*",
        "*",
        Clean,
    ),
    ("javax.servlet.* org.springframework.ui.* org.springframework.validation.*", "*", Clean),
    ("org.springframework.web.context.request.*", "*", Clean),
    (
        "org.springframework.kafka.core.* org.springframework.jms.core.* org.springframework.amqp.rabbit.core.*",
        "*",
        Clean,
    ),
    (
        "org.springframework.cache.* javax.cache.* net.sf.ehcache.* org.ehcache.* org.infinispan.* redis.clients.*",
        "*",
        Clean,
    ),
    // Serializers keep nothing of what they are given.
    ("com.fasterxml.jackson.databind.Object* tools.jackson.databind.Object*", "write*", Wraps),
    ("java.lang.StringBu*", "replace", Stores),
    ("java.util.* java.nio.*", "put", Stores),
    ("*", "put", Puts),
    ("*", "add* append* insert offer* print* push put* set* write*", Stores),
];
