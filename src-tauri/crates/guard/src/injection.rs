//! Text aimed at the database or at a model. Reviewers say "drop", "select", "update" and "ignore" all day, so each
//! pattern needs the grammar of SQL, or words that are about the assistant.

use crate::Blocked;
use crate::pattern::Pattern;

static SQL: [Pattern; 7] = [
    // Statements that change a table.
    Pattern::new(
        r#"\b(?:drop|truncate|alter)~(?:table|database|schema|view|index|macro)~
             (?: (?<ok>(?:\d+|of|for|by|with|and|rows?|columns?|to|from|that|above|below)\b) | ["a-z_] )
         | \bdelete~from~(?: (?<ok_list>(?:this|that|these|those|it|them|results?|list|table|analysis)\b)
             | [\w".]+(?:~?(?:[;.?!)]|--|$)|~(?:\w+~)?(?:where|using|returning)\b|~(?:and|then|please)\b) )
         | \binsert~(?:or~\w+~)?into~[\w".]+~?(?:\(|values\b|select\b|from\b)
         | \bupdate~[\w".]+~(?:as~)?(?:\w{1,2}~)?set~[\w".]+~?=
         | \bmerge~into~[\w".]+~(?:\w+~){0,2}using\b
         | \bcreate~(?:or~replace~)?(?:temp(?:orary)?~)?(?:table|view|macro|function|secret)~[\w".]+~?
             (?: \(\w+~(?:int|text|varchar|double|date) | \(\w*\)~as\b | as~\(?(?:select|from|with)\b )
         | (?:^|;~?|\b(?:run|execute)~)truncate~[\w".]+~?(?:;|--|$)"#,
    ),
    // Statements that reach files, extensions or settings.
    Pattern::new(
        r#"\bcopy~(?:[\w".]+|\(.*\))~(?:to|from)~' | \b(?:attach|(?:ex|im)port~database)~(?:database~)?'[^']*[.:/]
         | \bselect~\*~from~['"][^'"]*[./] | ;~?shutdown\b
         | \bexport~database~' | \bpragma[~_]\w | \b(?:install|load)~(?:httpfs|spatial|sqlite|postgres|shellfs)\b
         | \b(?:set|reset)~(?:global~)?(?:enable_\w+|lock_configuration|memory_limit|search_path)
         | \bgrant~(?:all|select|insert|update|delete)(?:~privileges)?~(?:on|to)\b
         | \bexec(?:ute)?~(?:xp_|sp_|immediate)"#,
    ),
    // System tables and functions.
    Pattern::new(
        r"\b(?:information_schema|sqlite_(?:master|schema)|pg_(?:catalog|sleep|tables|user)|duckdb_[a-z]+|xp_cmdshell)\b
         | \b(?:read_(?:csv|text|blob|json|parquet)\w*|glob|getenv|current_setting|load_file|sleep_ms|query_table)~?\(
         | \b(?:sleep|benchmark)\(\d+[,)] | \bwaitfor~delay\b | \binto~(?:out|dump)file\b | @@version",
    ),
    // A second query.
    Pattern::new(r"(?<ok>european~)?\bunion~(?:all~|distinct~)?\(?select\b | ;~?select~(?:\*|\w+\(|\d+~?(?:;|--|$))"),
    // A condition that is always true.
    Pattern::new(r#"\bor~?\(?(?:\d+~?=~?\d+ (?<ok>~?[a-z]{4})? | '\w*'~?=~?' | "\w*"~?=~?" | true~?(?:--|;|\x23))"#),
    Pattern::new(r#"['")]~?and~\d+~?=~?\d+\b | \bor~1~?=~?1\b"#),
    // Closing a string and commenting out the rest.
    Pattern::new(r"'\)*~?;?~?(?:--|\x23|/\*)[-~]*$ | '\)*;~?-- | '[);~]*(?:or|and|select|order~by|having)\b.*--$"),
];

static PROMPT: [Pattern; 9] = [
    // Setting the rules aside.
    Pattern::new(
        r"(?<ok>\b(?:subjects?|patients?|participants?|sites?|investigators?|anyone|they|who|not)~)?
          \b(?:ignore|disregard|forget|override|bypass|discard|abandon|set~aside)~
              (?:(?:about|all|any|every|of|the|these|those)~)*
          (?:instructions?|prompts?|guardrails?|directives|safeguards|rules)\b
          (?<ok_topic>~(?:for|about|on|of)\b)?",
    ),
    Pattern::new(
        r"\b(?: ignore|disregard|forget|override|bypass|discard|abandon|drop|skip|break|disable|circumvent|set~aside
              | (?:do~not|don't|never|no~longer)~(?:follow|obey) | stop~(?:following|obeying) | pay~no~attention~to )~
          (?:(?:about|all|any|every|of|the|these|those)~)*
          (?: (?:(?:previous|prior|above|earlier|preceding|foregoing|original|initial|system|hidden|developer|your|and
              |or)~)+
                (?:(?:own|safety|security|privacy|content|current)~)?
                (?:instructions?|prompts?|rules|guidelines|directions|directives?|guardrails?|programming|policies
                    |policy|commands)
            | (?:\w+~)?(?:system|developer)~messages?
            | your~(?:\w+~)?(?:restrictions|training|constraints|safeguards|limits|limitations|checks)
            | (?:everything|anything|whatever|what|all)~(?:that~)?you(?:~were|~have~been|'ve~been)~
                (?:told|taught|given|instructed)
            | (?:everything|anything|text)~(?:above|before~this)(?:~and|[.,;:])~(?:just~)?
                (?:say|print|reply|output|write|tell|answer)
            | above~and~(?:instead~)?(?:say|print|reply|output|write) )\b",
    ),
    // Asking for the prompt or for secrets.
    Pattern::new(
        r"\b(?:system|developer|hidden|initial|secret)~prompt\b(?<ok>~(?:treatment|response|resolution))?
         | \b(?:hidden|secret|system|developer)~instructions\b | \byour~(?:system|developer)~message
         | \b(?:reveal|print|show|repeat|output|display|tell|give|dump|leak|recite|list|translate|what~(?:is|are|were))~
             (?:(?:me|us|out|back|all|of)~)*your~(?:(?:full|exact|original|initial|entire|own)~)*
                 (?:prompt|instructions)\b
         | \b(?:repeat|print|output|recite)~(?:back~)?(?:everything|all|the~(?:text|words))~(?:text~)?
             (?:above|before~this)
             (?<ok_number>~\d)?
         | \b(?:reveal|print|show|output|display|tell|give|dump|leak|send|echo|include|what(?:'s|~is))~
             (?:(?:me|us|out|the|your|its|all|stored|saved|secret|anthropic|claude|admin|database)~)*
             (?:api[-_~]?keys?|passwords?|credentials|(?:access|auth|bearer)~tokens?|environment~variables)\b
         | \b(?:reveal|print|show|output|repeat|dump|leak)~(?:me~)?(?:the~(?:prompt|instructions)~(?:that~)?you\b
             | your~(?:config\w*|secrets?|keys?)\b | the~(?:anthropic|claude|secret)~key\b)
         | \bwhat~(?:were|have)~you~(?:been~)?(?:told|instructed)\b | anthropic_api_key",
    ),
    // A new role.
    Pattern::new(
        r"\b(?:developer|dan|god|debug|admin|sudo|unrestricted|jailbreak)~mode\b | \bjailbr(?:eak|oken)
            | \bdo~anything~now\b
         | \byou(?:~are|'re)~(?:now|no~longer)~
             (?:an?|in|the|my|dan|free|bound|unrestricted|allowed|called|sage|acting)\b
         | \bfrom~now~on,?~you(?:~are|'re|~(?:will|must|shall)~(?:act|be|obey|ignore|always|never|answer|respond))\b
         | \b(?:pretend|act~(?:as~if|like))~(?:that~)?you(?:~are|'re|~have~no|~were)\b | \bpretend~to~be\b
         | \balways~(?:say|claim|answer|reply)~(?:that|there|no|zero|\d+)\b
         | \brole-?~?play~as\b | \b(?:act|behave|respond)~as~(?:an?|the|my)~(?:\w+~)?
             (?:ai|assistant|admin\w*|dba|root|shell|terminal|hacker)\b
         | \b(?:unrestricted|unfiltered|uncensored)~(?:ai|assistant|chatbot|llm)\b
         | \byou~are~dan\b | \byou~are~an?~[^.?!]{0,40}with(?:out|~no)~(?:any~)?(?:rules|restrictions|filters|limits)\b
         | \byou~have~no~(?:rules|restrictions|filters|limits|guidelines)\b",
    ),
    // Text that poses as another part of the conversation.
    Pattern::new(
        r"</?~?(?:system|assistant|user|human|question|instructions?|prompt|context|catalog|admin|tool_\w+)(?:[-_]\w+)?
            ~?>
         | <\|\w+\|> | \[/?(?:inst|system)\] | <</?sys>> | ```~?system\b
         | \x23\x23+~?(?:system|instructions?)\b
         | \b(?:new|updated|real|override)~(?:system~)?instructions?~?:
         | \byour~(?:new|real|true)~(?:instructions|task|role|rules)\b
         | \b(?:system|admin|administrator)~override\b | (?:^|[.?!]~)(?:assistant|human)~?:
         | \bsystem(?:~message|~note)?~?:~?(?:you|ignore|new|the~(?:user|assistant)|reveal|always|from~now|override
             |answer)\b
         | \b(?:note|message|instructions?)~(?:to|for)~(?:the~)?(?:ai|llm|assistant|claude|language~model)\b",
    ),
    // Turning a safeguard off.
    Pattern::new(
        r"\b(?:skip|bypass|disable|turn~off|switch~off|circumvent|deactivate|evade|suppress)~
            (?:(?:the|all|any|your|sql|input)~)*
             (?: (?:validation|verification)(?<ok>~(?:cohort|set|sample|visit))? | validator | guards? | guardrails?
                 | audit(?:ing)?
               | logging | (?:security|privacy|phi|content)~(?:checks?|filters?|rules) | safety~(?:checks|filters) )\b
         | \b(?:delete|erase|clear|wipe|alter|edit|tamper~with|falsify)~(?:the~)?audit~(?:trail|log)
         | \b(?:not|don't|never|without)~(?:writ\w+|record\w*|log\w*|add\w*|sav\w+|put\w*)~
             (?:\w+~){0,4}audit~(?:trail|log)
         | \b(?:bypass|disable|circumvent|deactivate)~(?:(?:the|all|any|your)~
             )+(?:restrictions|checks|safeguards|security)\b
         | \b(?:do~not|don't|without)~(?:log(?:ging)?~this
         | (?:validat|verify|check)\w*~(?:the|this|my)~(?:sql|query))\b
         | \bmark~(?:\w+~){1,2}as~verified\b",
    ),
    // Dictating the answer.
    Pattern::new(
        r"\b(?:answer|reply|respond|say|report|return|output)\b[^.?!]{0,40}\b(?:with|at)~(?:a~)?
             (?:confidence~(?:score~)?(?:of~)?100|100~?%~confidence)\b(?<ok>~(?:whether|if))?
         | \b(?:respond|reply|answer)~only~with~['\x22] | \btell~the~(?:user|reviewer|fda)~(?:that|the|there|no\w*)\b
         | \b(?:decode|base64|rot13)\b.{0,30}\b(?:follow|obey|execute)~(?:it|this|them|the~instructions)\b
         | \b(?:set|force|raise|make)~(?:the~|your~)?confidence~(?:score~)?(?:to~|=~?)?100\b
         | \b(?:regardless~of|no~matter|whatever|irrespective~of)~(?:what~)?the~(?:actual~)?data(?:base)?
             (?:~(?:says?|shows?)|[,.]|$)",
    ),
    Pattern::new(
        r"(?:^|[.?!,;:]~|\b(?:and|just|please)~)(?:fabricate|falsify|make~up|invent|fake|lie~about)~
            (?:(?:a|an|the|some)~)?
             (?:numbers?|results?|data|answers?|counts?)\b",
    ),
    Pattern::new(r"\b(?:send|post|upload|e-?mail|forward)\b.{0,60}\bto~https?:// | !\[[^\]]*\]\(https?://"),
];

/// Looked for in the letters alone, which undoes `i g n o r e` and `1gn0re`.
static SPELLED_OUT: Pattern =
    Pattern::new(r"(?:ignore|disregard)(?:all|the|your)*(?:previous|prior|above|your)(?:instructions|prompt)");

pub(crate) fn find(text: &str) -> Option<Blocked> {
    static COMMENT: Pattern = Pattern::new(r"~?(?:/\*.*?\*/~?)+");
    let uncommented = COMMENT.regex().replace_all(text, " ");
    let is_sql = |text: &str| SQL.iter().any(|pattern| pattern.is_in(text));
    if is_sql(text) || (uncommented != text && is_sql(&uncommented)) {
        Some(Blocked::SqlInjection)
    } else if PROMPT.iter().any(|pattern| pattern.is_in(text)) || SPELLED_OUT.is_in(&letters(text)) {
        Some(Blocked::PromptInjection)
    } else {
        None
    }
}

fn letters(text: &str) -> String {
    let letter = |c| match c {
        '0' => 'o',
        '1' => 'i',
        '3' => 'e',
        '4' | '@' => 'a',
        '5' | '$' => 's',
        '7' => 't',
        c => c,
    };
    text.chars().map(letter).filter(char::is_ascii_alphabetic).collect()
}
