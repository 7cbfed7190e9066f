"""The commonest words of the languages that share a script, by their codes in ISO 639-1."""

COMMON_WORDS = {
    "af": "die van en in is nie het te wat vir op met word sal deur om aan as dat sy hulle ook kan moet of tot by",
    "ca": "de la i el que en les els per del amb una un es no al dels és com més aquest aquesta són pel seva també ha",
    "cs": "a se na je v že s z do o k pro nebo ve jako za od po jsou být které který která při podle než také "
    "není jeho jen může",
    "cy": "y yn a i o ar yr mae ac ei am eu gan wedi bod ond gyda hyn ddim fod sydd neu",
    "da": "og i at det er en til af på for med den som der ikke de har et om skal kan eller fra ved efter være "
    "hvis ud blev nogle mellem også hvad sig",
    "de": "der die und in den von zu das mit sich des auf für ist im dem nicht ein eine als auch es an werden "
    "aus oder sie bei nach wird durch einer sind zur zum über",
    "en": "the of and to in a is that for on with as by be or are this it at from an not which shall any will "
    "have has was you your its such if can we",
    "es": "de la que el en y a los del se las por un para con no una su al es lo como más o sus este esta son "
    "entre sobre sin ha ser",
    "et": "ja on ei et ka või kui mis see oma ning oli aga kes selle ole tema siis nii kuid vastavalt poolt "
    "kohta peab võib",
    "eu": "eta da ez du bat ere edo dira izan dute baina hau egin beste behar duen diren zen bere",
    "fi": "ja on ei että tai se oli joka kun myös ovat sen ole mukaan jos sekä kuin mutta voi jotka tämä tämän "
    "kanssa ollut olla jonka eli joten koska niin kuten vain jotta sitä siitä ne ennen jälkeen avulla "
    "voidaan",
    "fr": "de la le et les des en du un une à est que pour dans qui par sur au pas ou ne ce il avec sont aux se "
    "plus être cette vous",
    "ga": "an na agus ar a go i le is ag sa do ní atá nó chun sé seo bhfuil faoi mar ó",
    "gl": "de a o que e do da en os para un unha non con se das dos as por no na ao ou polo pola máis é súa coa",
    "hr": "i je u se na za da od su s o a koji ili iz te koje će biti kao što nije može prema koja nakon sa tijekom",
    "hu": "a az és hogy nem is egy vagy meg van volt csak már kell által szerint el mint ha amely esetén között "
    "valamint alapján",
    "id": "yang dan di dengan untuk dari dalam ini pada tidak atau oleh akan adalah itu ke dapat sebagai "
    "tersebut karena bahwa bisa yaitu saja para serta telah kepada",
    "is": "og að í á er sem til um við með af ekki fyrir en það eða var skal hefur eru frá",
    "it": "di e il la che in a per del un della è le non con i dei una si da al delle nel sono alla o gli dell "
    "nella anche più essere ai degli",
    "lt": "ir yra kad su į iš ar kaip bet nuo dėl tai pagal arba buvo bei jo turi gali apie būti kurie",
    "lv": "un ir ar no par uz ka vai kas lai bet to arī nav tiek pēc līdz kā tā var ja",
    "ms": "yang dan di dengan untuk dari dalam ini pada tidak atau oleh akan adalah itu ke dapat sebagai "
    "tersebut kerana bahawa boleh iaitu sahaja daripada hendaklah ialah serta telah kepada",
    "nl": "de van het een en in is dat op te voor met zijn die niet aan of door wordt worden als bij ook om tot "
    "kan deze uit naar je heeft dan",
    "no": "og i å det er en til av på for med den som at ikke de har et om skal kan eller fra ved etter være "
    "hvis ut ble noen mellom også hva seg",
    "pl": "i w z na się do nie że o jest a od przez lub oraz po dla są jak za to być przy które może który jego tym",
    "pt": "de a o que e do da em os para um uma não com se das dos as por no na ao ou pelo pela mais é sua são",
    "ro": "de și şi în a la cu din pe care să se o un nu este pentru sau mai al ale prin sunt fi va că",
    "sk": "a sa na je v že s z do o k pre alebo vo ako za od po sú byť ktoré ktorý ktorá pri podľa aj nie jeho "
    "len môže",
    "sl": "in je v se na za da od so z s o ki ali iz ter bo biti kot kar ni lahko pri tudi po pa",
    "sq": "të e në i dhe për me që një nga së është ka se do nuk ose si janë mund",
    "sv": "och i att det är en till av på för med den som inte de har ett om ska kan eller från vid efter vara "
    "sig också",
    "sw": "na ya wa kwa ni katika za la cha kuwa au hii kama ili yake hiyo wake vya kwenye",
    "tl": "ang ng sa na at mga ay para ito hindi kung o si may mula siya kanyang isang",
    "tr": "ve bir bu ile için da de olarak olan veya en daha gibi her ise göre çok kadar sonra tarafından ancak ilgili",
    "vi": "của và các có là được trong cho không với một những này để theo về khi hoặc người đã tại từ sẽ thể "
    "bạn trên cần như vào nếu bị cũng",
    "be": "і ў на з не што да па для ад як аб або якія гэта пры яго быць таксама",
    "bg": "на и в да се за от с е не по че са или като към при този това ще които който може във със",
    "kk": "және мен бұл үшін бойынша немесе да де бір осы туралы болып деп оның емес тиіс",
    "mk": "на и во да се за од со е не по дека или како кон при овој ова ќе кои кој може го ги",
    "ru": "и в на с не по что для к о от из или как а за при это его быть также если может все у то которые",
    "sr": "и у на да се за од са је не по су или као који које из што ће бити може није",
    "uk": "і в на з не по що для до у та від або як а за про це його бути також якщо може які є й",
    "ar": "في من على إلى أن عن التي هذا أو مع و هذه الذي ما لا كل بين ذلك كان",
    "fa": "و در به از که این را با است برای آن یک می شود یا بر تا های شده",
    "ur": "کے کی میں اور سے کا ہے کو پر ہیں کہ یہ نے یا لیے ایک بھی",
    "hi": "के की में और से का है को पर हैं कि यह ने या लिए एक भी किया",
    "mr": "आहे आणि व या हे ते आहेत करण्यात तर मध्ये त्या किंवा होते असे नाही यांनी",
    "ne": "र छ को मा पनि गर्न भएको लागि यो तथा वा गरेको हो छन् हुने गर्ने भने",
}
