//! The special tokens of each family of models.
//!
//! They come from the reasoning parsers of vLLM and SGLang and the chat templates of llama.cpp. A
//! token in angle brackets matches in any case. One that ends in a colon goes on to name a
//! checkpoint, as `<think:6124c78e>` does.

/// What opens thinking, and what closes it. Tokens of one kind have a space between them.
pub const THINKING: &[(&str, &str)] = &[
    // Families that think in a message of its own, which one of `BREAKS` closes: gpt-oss and
    // LLM-jp, Solar Open, Inkling, Muse, and gpt-oss with its special tokens stripped.
    (
        "<|channel|>analysis <|channel|>commentary <|think|> <|content_thinking|> \
         to=self<|message|> assistantanalysis assistantcommentary",
        "<|/think|>",
    ),
    // DeepSeek, Qwen, GLM, Kimi K2, MiniMax M2, Nemotron, OLMo, ERNIE, Step and most others.
    ("<think> <thinking>", "</think> </thinking>"),
    ("<thought>", "</thought>"),     // Gemini, EXAONE Deep
    ("<reasoning>", "</reasoning>"), // models trained to answer in tags
    ("[THINK]", "[/THINK]"),         // Mistral
    ("◁think▷", "◁/think▷"),         // Kimi VL
    ("<|open|>think<|sep|>", "<|close|>think<|sep|>"), // Kimi K3
    ("<|channel>thought <|channel>", "<channel|>"), // Gemma 4
    ("<|START_THINKING|>", "<|END_THINKING|>"), // Cohere
    ("<seed:think>", "</seed:think>"), // Seed-OSS
    ("<mm:think>", "</mm:think>"),   // MiniMax M3
    ("<think:", "</think:"),         // Hunyuan 3 and 4
    ("<unused94>thought", "<unused95>"), // MedGemma
    ("<longcat_think>", "</longcat_think>"), // LongCat
    ("<|inner_prefix|>", "<|inner_suffix|>"), // Apertus
    ("<|think:start|>", "<|think:end|>"), // Solar Open 2
    ("<|plamo:begin_think:plamo|>", "<|plamo:end_think:plamo|>"), // PLaMo 3
    ("[unused16]", "[unused17]"),    // Pangu
    ("<|begin_of_thought|>", "<|end_of_thought|>"), // OpenThoughts
    // K2 Horizon
    (
        "<ifm|think> <ifm|think_fast> <ifm|think_faster>",
        "</ifm|think> </ifm|think_fast> </ifm|think_faster>",
    ),
];

/// Ordinary words that open thinking at the very start of a reply, and what then closes it.
pub const OPENINGS: &[(&str, &[&str])] = &[
    ("Here is my thought process:", &["Here is my response:", "Here's my response:"]), // Granite
    ("Here are my reasoning steps:", &[]),                                             // Apriel
    ("/think\n", &["<|im_end|>\n<|im_start|>assistant"]), // HyperCLOVA X
];

/// What opens the part for the user. All before it is thinking, closed or not.
pub const FINALS: &[&str] = &[
    "<|channel|>final",
    "assistantfinal",
    "<|content|>",
    "<|content_text|>",
    "to=user<|message|>",
    "<|start|>assistant<|message|>",
    "<|open|>response<|sep|>",
    "<|START_TEXT|>",
    "<|START_RESPONSE|>",
    "[BEGIN FINAL RESPONSE]",
];

/// What ends one message of several. With no part for the user to come, it ends the text.
pub const BREAKS: &str = "<|end|> <|end_message|> <|eom|>";

/// What names the speaker of the next message.
pub const HEADERS: &str = "<|start|>assistant <|begin|>assistant <|im_start|>assistant";

/// What ends the text, or starts another speaker's turn. `｜` and `▁` are DeepSeek's spelling.
pub const ENDS: &str = "<|endoftext|> <|end_of_text|> <|im_end|> <|eot_id|> <|eom_id|> <|eot|> \
    <|return|> <|call|> <|flush|> <|stop|> <|eos|> <|endofturn|> <|end_of_turn|> <|end_of_msg|> \
    <|END_OF_TURN_TOKEN|> <|END_TEXT|> <|END_RESPONSE|> <|close|>response<|sep|> <|plamo:tag|> \
    <|content_model_end_sampling|> <|assistant_end|> <|role_end|> <|user|> <|observation|> \
    <|im_start|>user <｜end▁of▁sentence｜> <｜User｜> <｜hy_eos: <｜hy_eos｜> <|end▁of▁sentence|> \
    </s> <eos> <EOT> <end_of_turn> <end_of_utterance> <turn|> <seed:eos> <SPECIAL_12> [EOS] [EOT] \
    [e~[ [|endofturn|] [unused10] <|calls|> <|tool_response> <|message_sep|> <|turn_end|> <sep> \
    <|ifm|im_end|> <|ifm|endoftext|> <|maxwell_end|> <end_of_sentence> </assistant> </longcat_s> \
    <用户>";

/// What opens a call to a tool, and what closes it. Some calls run to the end of the text.
pub const TOOL_CALLS: (&str, &str) = (
    "<tool_call> <tool_calls> <TOOLCALL> <function_calls> <function= <seed:tool_call> \
     <minimax:tool_call> <atem:function_calls> <ifm|tool_calls> <tool_calls: <tool_call: \
     <|tool_call|> <|tool_call> <|tool_calls|> <|tool_call:start|> <|tool_call_start|> \
     <|tool_calls_section_begin|> <|tools_prefix|> <|open|>tools<|sep|> <|START_ACTION|> \
     <|python_tag|> <|plamo:begin_tool_requests:plamo|> <｜tool▁calls▁begin｜> <｜DSML｜ [TOOL_CALLS] \
     <｜tool_calls_begin｜> <｜GCML｜ <zyphra_tool_call> <longcat_tool_call> \
     <|content_invoke_tool_json|> <|content_invoke_tool_text|>",
    "</tool_call> </tool_calls> </TOOLCALL> </function_calls> </function> </seed:tool_call> \
     </minimax:tool_call> </atem:function_calls> </ifm|tool_calls> </tool_calls: </tool_call: \
     <tool_call|> <|tool_call:end|> <|tool_call_end|> <|tool_calls_section_end|> <|tools_suffix|> \
     <|END_ACTION|> <｜tool▁calls▁end｜> <｜tool_calls_end｜> </zyphra_tool_call> \
     </longcat_tool_call>",
);
