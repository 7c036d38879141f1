"""The marks of a question, an order and a fault in other languages. They improve a guess and settle nothing."""

from router.cascade.rules import Cue, CueTable
from router.text.word_lists import Words

# Chinese and Japanese are read one character a word.
ASKS_WHY = Words("""
    qué, por qué, cómo, cuál, cuáles, dónde, cuándo, cuánto, explica, explícame, explicar, explicarme, por que,
    o que, qual, quais, onde, explique, pourquoi, quel, quelle, quels, quoi, où, combien, expliquer, warum, wieso,
    weshalb, welche, welcher, welches, wofür, was ist, was macht, was bedeutet, wie funktioniert, wie kann,
    erkläre, erklär, erklären, perché, cosa, quale, spiega, spiegami, dlaczego, czemu, jak, jaki, jaka, gdzie,
    wyjaśnij, почему, зачем, как, какой, какая, где, объясни, что такое, чем, waarom, hoe, neden, nasıl, kenapa,
    bagaimana, 왜, 어떻게, 무엇, 뭐야, 什 么, 怎 么, 如 何, 为 何, 哪, 区 别, 解 释, 是 否, 是 不 是, な ぜ, ど う,
    何, ど こ, 違 い, 教 え て, 説 明,
    m'expliquer
""")
ASKS_FOR = Words("""
    puedes, podrías, puede, podemos, por favor, quiero, necesito, pode, poderia, podes, consegue, quero, preciso,
    peux, pourrais, pouvez, pourriez, je veux, je voudrais, il faut, kannst, könntest, können, bitte, ich möchte,
    ich brauche, soll, puoi, potresti, per favore, vorrei, możesz, proszę, chcę, можешь, пожалуйста, нужно, надо,
    kun je, lütfen, tolong, 请, 帮, 能 不 能, く だ さ い, ほ し い, お 願 い, も ら え
""")
CHANGES = Words("""
    añade, añadir, agrega, agregar, cambia, cambiar, crea, crear, elimina, eliminar, quita, quitar, pon, poner,
    haz, actualiza, mueve, borra, implementa, adiciona, adicione, adicionar, muda, mude, mudar, cria, crie, criar,
    remova, troca, coloca, altere, atualize, faça, ajoute, ajouter, changer, crée, créer, supprime, supprimer,
    mets, mettre, remplace, renomme, déplace, modifie, enlève, füge, hinzufügen, ändere, ändern, erstelle,
    erstellen, entferne, entfernen, lösche, mach, mache, baue, ersetze, verschiebe, aggiungi, aggiungere, rimuovi,
    togli, sposta, metti, dodaj, dodać, zmień, zmienić, usuń, usunąć, zrób, stwórz, utwórz, przenieś, zaktualizuj,
    zamień, добавь, добавить, измени, поменяй, удали, убери, сделай, создай, замени, перенеси, обнови, voeg, ekle,
    tambahkan, 추가해줘, 바꿔줘, 만들어줘, 把, 添 加, 增 加, 加 上, 加 一, 改 成, 修 改, 删, 换 成, 实 现, 创 建,
    去 掉, 追 加, 変 更, 変 え, 削 除, 作 っ, 実 装
""")
FAULTS = Words("""
    arregla, arreglar, corrige, corregir, no funciona, no carga, falla, roto, corrija, conserta, não funciona,
    erro, quebrou, não está, não aparece, no aparece, répare, corriger, erreur, marche pas, fonctionne pas,
    marche plus, fonctionne plus, plante, behebe, repariere, fehler, funktioniert nicht, geht nicht, nicht mehr,
    kaputt, stürzt, correggi, non funziona, errore, napraw, błąd, błędy, nie działa, исправь, почини, ошибка,
    ошибку, не работает, падает, werkt niet, çalışmıyor, 고쳐줘, 오류, 에러, 修 复, 报 错, 错 误, 失 败, 崩, 不 了,
    无 法, 没 反 应, 直 し, 修 正, エ ラ ー, 動 か な, ま せ ん
""")
TASKS = Words("""
    ejecuta, ejecutar, despliega, revisa, revisar, sube, prueba, roda, rode, rodar, verifique, lance, lancer,
    exécute, déploie, vérifie, relis, führe, starte, prüfe, teste, esegui, lancia, controlla, uruchom, sprawdź,
    sprawdzić, przetestuj, przeanalizuj, запусти, проверь, задеплой, закоммить, 실행해줘, 运 行, 部 署, 提 交,
    检 查, 跑, 実 行, デ プ ロ イ, コ ミ ッ ト, empieza, comienza, guarda, comece, começa, salve, démarre,
    enregistre, beginne, speichere, inizia, rozpocznij, zacznij, wykonaj, zapisz, начни, выполни, сохрани, 开 始
""")

OTHER_LANGUAGES = CueTable(
    Cue("foreign-question", rf"\b{ASKS_WHY}\b", kind="question", hits=["warum dauert das?"], misses=["why so slow"]),
    Cue("foreign-request", rf"\b{ASKS_FOR}\b", kind="action", hits=["peux-tu regarder ?"], misses=["can you look"]),
    Cue("foreign-change", rf"\b{CHANGES}\b", action_type="make_change", hits=["删掉它"], misses=["remove it"]),
    Cue("foreign-fault", rf"\b{FAULTS}\b", action_type="fix_bug", hits=["el menú no funciona"], misses=["no fun"]),
    Cue("foreign-task", rf"\b{TASKS}\b", action_type="general", hits=["запусти тесты"], misses=["run the tests"]),
)
